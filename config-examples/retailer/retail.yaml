# The web shop's database.
source: { url: "jdbc:postgresql://shop-db:5432/shop", user: rowtide, password: "${env:SHOP_PASSWORD}" }
target: { url: "jdbc:postgresql://warehouse:5432/analytics", user: rowtide, password: "${env:WAREHOUSE_PASSWORD}" }
source_settings:
  time.zone: Europe/Berlin
streams:
  # Small, and rewritten by an import: swapped in whole each night.
  public.products: { mode: full-refresh, schedule: "30 2 * * *" }
  public.prices: { mode: full-refresh, schedule: "30 2 * * *" }

  # Wanted at once, with every delete.
  public.orders: { mode: change-capture }
  public.order_lines: { mode: change-capture }
