# yaml-language-server: $schema=../cli/src/main/resources/io/rowtide/cli/replication/replication.schema.json
source: SHOP
target: jdbc:duckdb:warehouse.duckdb
defaults:
  mode: change-capture
  object: main.{stream_table}
  target_options: { drift_policy: evolve }
streams:
  shop.*:
  shop.events: { mode: incremental, update_key: updated_at, select: [-ip_address] }
  shop.secrets: { disabled: true }
