package io.rowtide.tests.benchmark.trial;

import io.rowtide.cluster.Waiter;
import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Waits until the servers have finished what earlier work left them: compiling, deleting topics,
 * and writing their files out.
 */
public final class Rest {
  private static final Duration WINDOW = Duration.ofMillis(250);
  private static final double IDLE_CORES = 0.15;

  private Rest() {}

  /** Gives up at the limit, since a contender may well be busy while it has nothing to do. */
  public static void await(Stack stack, Optional<Worker> worker, Duration limit) {
    try {
      new ProcessBuilder("sync").start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Waiter.until(
        limit,
        Duration.ZERO,
        () -> {
          Meter meter = new Meter(stack, worker);
          Thread.sleep(WINDOW.toMillis());
          Map<Measure, Double> used = meter.read();
          return used.get(Measure.CPU) < IDLE_CORES * used.get(Measure.SECONDS);
        });
  }
}
