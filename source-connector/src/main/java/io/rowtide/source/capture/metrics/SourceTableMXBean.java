package io.rowtide.source.capture.metrics;

/** A captured table. Totals count from the task's start. */
public interface SourceTableMXBean {
  /** One of held, snapshotting and streaming. */
  String getState();

  /** How often a fault has let changes pass, whose place a snapshot takes. */
  long getSkipsTotal();

  /** How long ago Kafka last had all of the table's changes, as far as is known. */
  double getLagSeconds();

  /** How much lag the table's schedule allows. It is infinite under a manual one. */
  double getIntervalSeconds();

  /** The rows of the latest snapshot that Kafka has, whichever task read them. */
  long getSnapshotRows();

  /** The catalog's estimate of its total, or zero if there is none. Once it is whole, the count. */
  long getSnapshotEstimatedRows();

  double getSnapshotRowsPerSecond();

  /** Until Kafka has every row. It is NaN with no rate or estimate, and past the estimate. */
  double getSnapshotSecondsLeft();

  long getReadsTotal();

  long getInsertsTotal();

  long getUpdatesTotal();

  long getDeletesTotal();

  long getTruncatesTotal();
}
