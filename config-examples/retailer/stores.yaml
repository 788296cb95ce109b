# One line for each store, up to 1,000: its value in the store column, and the variable that holds its URL.
berlin: BERLIN_URL
hamburg: HAMBURG_URL
