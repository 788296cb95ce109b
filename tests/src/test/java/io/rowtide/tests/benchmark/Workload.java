package io.rowtide.tests.benchmark;

import java.time.Duration;

/**
 * The size of a run.
 *
 * @param rows both the rows of the snapshot and the changes of the backlog
 */
record Workload(int rows, Duration latencyRun) {
  static final Workload WARM_UP = new Workload(50_000, Duration.ofSeconds(3));
}
