# Each alert's "runbook" names a section of docs/operating/runbook.md.
groups:
  - name: rowtide
    rules:
      # Connect calls a connector running even if it has no task, and failed if it only shows a held table.
      - record: rowtide:connector_halted
        expr: >
          max by (connector, status) (
            rowtide_task_status{status!="running"} or rowtide_connector_status{status!~"running|failed"}
            or (rowtide_connector_status{status="failed"} unless on (connector) rowtide_task_status)
            or label_replace(rowtide_connector_status{status="running"} unless on (connector) rowtide_task_status,
              "status", "taskless", "status", ".*"))
          and on (connector) rowtide_connector

      # When each side was last up to date. While its connector is halted, that time stands still.
      - record: rowtide:source_as_of:seconds
        expr: >
          max by (connector, topic) (timestamp(rowtide_source_table_lag_seconds) - rowtide_source_table_lag_seconds)
          or (last_over_time(rowtide:source_as_of:seconds[1h]) and on (connector) rowtide:connector_halted)
      - record: rowtide:sink_as_of:seconds
        expr: >
          (min by (connector, topic) (timestamp(rowtide_sink_table_freshness_seconds) - rowtide_sink_table_freshness_seconds)
            unless on (connector) rowtide:connector_halted{status="paused"}
            unless on (connector, topic) rowtide_sink_table_state{state=~"gap|blocked|orphaned|released"})
          or (last_over_time(rowtide:sink_as_of:seconds[1h]) and on (connector) rowtide:connector_halted)
          or (last_over_time(rowtide:sink_as_of:seconds[1h])
            and on (connector, topic) rowtide_sink_table_state{state=~"gap|blocked|orphaned"})

      # From source to mirror: the age of the older of the two.
      - record: rowtide:freshness:seconds
        expr: >
          time() - (
            (0 * rowtide:sink_as_of:seconds + on (topic) group_left () min by (topic) (rowtide:source_as_of:seconds))
              < rowtide:sink_as_of:seconds
            or rowtide:sink_as_of:seconds)

      # The same for each shard of a shared mirror. A halted sink has no labels to show, so the last are taken.
      - record: rowtide:shard_freshness:seconds
        expr: >
          max by (connector, topic, mirror, shard) (last_over_time(rowtide_sink_shard[1h]))
          * on (connector, topic) group_left () rowtide:freshness:seconds

      # Until the mirror has its snapshot: the source's estimate, and the sink's rows and rate. It is 0 when not known.
      - record: rowtide:snapshot_left:seconds
        expr: >
          clamp_min(
            (max by (topic) (rowtide_source_table_snapshot_estimated_rows)
              - on (topic) group_right () max by (connector, topic) (rowtide_sink_table_snapshot_rows))
            / (max by (connector, topic) (rowtide_sink_table_snapshot_rows_per_second) > 0), 0)
          or 0 * max by (connector, topic) (rowtide_sink_table_snapshot_rows)

      - alert: RowtideTaskFailed
        expr: rowtide:connector_halted{status="failed"}
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.connector }} has failed. Its trace has the cause and the remedy."
          runbook: a-task-has-failed

      - alert: RowtideConnectorShowsFault
        expr: >
          max by (connector) (rowtide_connector_status{status="failed"})
          and on (connector) rowtide_task_status{status="running"} and on (connector) rowtide_connector
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.connector }} holds a table, or has held one. Its trace has the cause and the remedy."
          runbook: a-table-is-held

      - alert: RowtideTableBlocked
        expr: rowtide_sink_table_state{state=~"blocked|gap"}
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.topic }} is not being applied ({{ $labels.state }}). The ledger has the reason."
          runbook: a-table-is-held

      - alert: RowtideTableHeld
        expr: rowtide_source_table_state{state="held"}
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.connector }} holds the table of {{ $labels.topic }}, so its mirror does not change."
          runbook: a-table-is-held

      - alert: RowtideChangesSkipped
        expr: increase(rowtide_source_table_skips_total[1h]) > 0
        labels: { severity: info }
        annotations:
          summary: "A snapshot stands in for changes of {{ $labels.topic }}, so a history or append mirror lacks some versions."
          runbook: a-table-is-held

      - alert: RowtideTargetDown
        expr: max by (connector) (rowtide_sink_table_state{state="target_down"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.connector }} cannot write to its target."
          runbook: a-database-is-down

      - alert: RowtideSourceDown
        expr: max by (connector) (rowtide_source_state{state!="running"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.connector }} cannot read its source."
          runbook: a-database-is-down

      # A table's schedule is allowed for, and so is a snapshot while its connector reads rows.
      - alert: RowtideMirrorStale
        expr: >
          rowtide:freshness:seconds > 600
          unless (rowtide:freshness:seconds <= on (topic) group_left () (600 + max by (topic) (rowtide_source_table_interval_seconds)))
          unless (rowtide:freshness:seconds <= on (connector, topic) (600 + (
            (max by (connector, topic) (rowtide_sink_table_commit_interval_seconds)
              + on (topic) group_left () max by (topic) (rowtide_source_table_interval_seconds))
            or max by (connector, topic) (rowtide_sink_table_commit_interval_seconds))))
          unless on (topic) (rowtide_source_table_state{state="snapshotting"}
            and on (connector) sum by (connector) (rate(rowtide_source_table_reads_total[5m])) > 0)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The mirror of {{ $labels.topic }} is {{ $value | humanizeDuration }} old."
          runbook: a-mirror-is-stale

      - alert: RowtideRowsFlagged
        expr: rowtide_sink_table_state{state="flagged"}
        labels: { severity: warning }
        annotations:
          summary: "Records of {{ $labels.topic }} went to the dead-letter queue, so its mirror may differ."
          runbook: the-target-refuses-a-row

      - alert: RowtideRewriteDue
        expr: rowtide_sink_table_state{state="rewrite_due"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The mirror of {{ $labels.topic }} has rows from before its masks or transforms changed."
          runbook: a-rewrite-is-due

      - alert: RowtideMirrorOrphaned
        expr: rowtide_sink_table_state{state="orphaned"}
        labels: { severity: warning }
        annotations:
          summary: "The table of {{ $labels.topic }} was dropped or renamed, so its mirror no longer changes."
          runbook: a-mirror-is-orphaned

      - alert: RowtideUpkeepFailing
        expr: max by (connector, topic) (rowtide_sink_table_upkeep_failing) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.connector }} cannot compact the mirror of {{ $labels.topic }}, or delete its old files."
          runbook: upkeep-keeps-failing

      - alert: RowtideSourceHoldsBack
        expr: rowtide_source_held_log_bytes > 10 * 2^30 or rowtide_source_held_shadow_rows > 1e6
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.connector }} makes its source keep over 10 GiB of log, or a million shadow rows."
          runbook: the-source-keeps-too-much

      - alert: RowtideCaptureHalted
        expr: rowtide:connector_halted and on (connector) rowtide_connector{class=~"(Log|Trigger)SourceConnector"}
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.connector }} is {{ $labels.status }}, and its slot or shadow table grows meanwhile."
          runbook: the-source-keeps-too-much

      - alert: RowtideWorkerDown
        expr: up == 0 and on (job, instance) (max_over_time(rowtide_connector[1h]) or max_over_time(rowtide_task_status[1h]))
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The worker {{ $labels.instance }} does not answer."
          runbook: a-worker-is-down
