# yaml-language-server: $schema=../cli/src/main/resources/io/rowtide/cli/replication/replication.schema.json
source: SHOP
target: iceberg:lake # a folder, with its catalog in lake/catalog.db
defaults:
  mode: change-capture
  object: shop.{stream_table}
  target_options: { drift_policy: evolve }
streams:
  shop.*:
  shop.orders:
    target_options:
      table_keys: { partition: [month(created_at)], sort: [id] }
