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

  /** The rows that this task has read for the latest snapshot. */
  long getSnapshotRows();

  long getReadsTotal();

  long getInsertsTotal();

  long getUpdatesTotal();

  long getDeletesTotal();

  long getTruncatesTotal();
}
