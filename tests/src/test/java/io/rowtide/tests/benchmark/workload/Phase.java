package io.rowtide.tests.benchmark.workload;

import java.util.Locale;

/** What is timed. Each phase begins where the one before it ended. */
public enum Phase {
  SNAPSHOT,
  BACKLOG,
  LATENCY;

  public String title() {
    return name().toLowerCase(Locale.ROOT);
  }
}
