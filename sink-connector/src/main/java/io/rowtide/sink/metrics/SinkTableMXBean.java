package io.rowtide.sink.metrics;

/** One partition of a table's topic. Totals count from when the task was given it. */
public interface SinkTableMXBean {
  /** The ledger's state for it, or target_down. It is idle while the ledger has no entry. */
  String getState();

  /** How long ago the oldest event that is not in the mirror reached Kafka; zero with none. */
  double getLagSeconds();

  /** How long ago that event was committed in the source; zero with none. */
  double getFreshnessSeconds();

  /** How long an event may wait for its commit; zero unless the target is a lake. */
  double getCommitIntervalSeconds();

  /** One while a lake keeps failing to compact the mirror or to delete its old files; else zero. */
  int getUpkeepFailing();

  /** The rows that the mirror has had of the snapshot whose end it awaits; zero with none. */
  long getSnapshotRows();

  double getSnapshotRowsPerSecond();

  long getInsertsTotal();

  long getUpdatesTotal();

  long getDeletesTotal();

  long getDuplicatesTotal();

  /** Records that went to the dead-letter queue. */
  long getFlaggedTotal();

  /** Writes that met an outage or a block. */
  long getErrorsTotal();
}
