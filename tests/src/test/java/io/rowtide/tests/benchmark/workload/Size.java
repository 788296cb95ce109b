package io.rowtide.tests.benchmark.workload;

/**
 * How much of a workload is run.
 *
 * @param rows over all tables: both the rows of the snapshot and the changes of the backlog
 */
public record Size(int tables, int rows) {
  /** The backlog's transactions are this long. */
  public static final int FEWEST_ROWS = 100;

  public Size withRows(int count) {
    return new Size(tables, count);
  }

  public Size withTables(int count) {
    return new Size(count, rows);
  }

  public Size times(double factor) {
    return new Size((int) Math.max(1, tables * factor), (int) Math.max(FEWEST_ROWS, rows * factor));
  }
}
