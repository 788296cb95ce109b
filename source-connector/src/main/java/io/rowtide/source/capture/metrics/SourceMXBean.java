package io.rowtide.source.capture.metrics;

/** A source task. */
public interface SourceMXBean {
  /** One of connecting, running, source_down and blocked. */
  String getState();

  /** Failures of the database that were retried, or ended the task. */
  long getErrorsTotal();

  /** The log that the database keeps for this connector alone. */
  long getHeldLogBytes();

  /** The shadow table's rows, near enough. */
  long getHeldShadowRows();

  int getTables();

  int getTablesHeld();

  int getTablesAwaitingSnapshot();
}
