# The old till system's MariaDB has no binary log, and gives Rowtide only SELECT. So it is polled.
source: TILLS
target: WAREHOUSE
streams:
  # The tills stamp their own rows and upload them late, so each poll looks two hours back.
  # A row that is later still arrives with the next comparison.
  tills.till_sales:
    mode: incremental
    update_key: updated_at
    source_settings: { lookback.ms: 7200000 }
    # The old system purges its sales after a while. The warehouse keeps them.
    target_options: { delete_missing: none }
