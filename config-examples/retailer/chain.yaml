# Each of 200 stores has the same database. Each table becomes one mirror, with a column for the store.
sources: file://stores.yaml
shard_column: store
target: WAREHOUSE
source_settings:
  time.zone: Europe/Berlin
streams:
  # Wanted at once, with every delete.
  public.inventory: { mode: change-capture }

  # A store corrects its sales until it closes, so each night swaps in the day before.
  # To load the earlier days once, run: rowtide resnapshot chain.yaml --streams sales
  # With today-3,yesterday, a store that was offline for a night or two catches up by itself.
  public.sales:
    mode: full-refresh
    update_key: sold_on
    source_options: { range: yesterday }
    schedule: "30 2 * * *"
