# yaml-language-server: $schema=../cli/src/main/resources/io/rowtide/cli/replication/replication.schema.json
source: SHOP
target: file://exports # or s3://bucket/exports
defaults:
  mode: full-refresh
  object: "{stream_table}/"
  target_options: { format: parquet }
streams:
  shop.customers:
    target_options: { format: csv, compression: gzip }
  shop.orders:
    mode: change-capture
    object: "orders/{part_year}/{part_month}/"
    update_key: created_at
