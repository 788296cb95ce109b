package io.rowtide.tests.benchmark.workload;

import java.util.List;

/** What is mirrored. Every table has the six columns of {@code orders}, and some have more. */
public enum Workload {
  ORDERS("Orders", 1_000_000),
  WIDE("100 columns", 50_000),
  LARGE("100 kB values", 8_000),
  HOT("Hot keys", 500_000),
  TABLES("200 tables", 300_000);

  private final String title;
  private final int rows;

  Workload(String title, int rows) {
    this.title = title;
    this.rows = rows;
  }

  public String title() {
    return title;
  }

  public Size defaultSize() {
    return new Size(this == TABLES ? 200 : 1, rows);
  }

  /** A table of hot keys is too small for its snapshot to say anything. */
  public List<Phase> phases() {
    return switch (this) {
      case ORDERS -> List.of(Phase.values());
      case HOT -> List.of(Phase.BACKLOG);
      case WIDE, LARGE, TABLES -> List.of(Phase.SNAPSHOT, Phase.BACKLOG);
    };
  }
}
