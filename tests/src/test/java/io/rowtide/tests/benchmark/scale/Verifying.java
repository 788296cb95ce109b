package io.rowtide.tests.benchmark.scale;

import io.rowtide.tests.benchmark.commands.TimedCommand;
import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.trial.Run;
import io.rowtide.tests.fixture.Database;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Runs the verify command in a small heap, on a table at rest and then under writes. */
record Verifying(Run run) {
  private static final String HEAP = "256m";

  void check() {
    double snapshot = run.snapshot().get(Measure.SECONDS);
    System.out.printf("    snapshot of %,d rows: %.1f s%n", run.rows(), snapshot);
    run.requireEqual();
    TimedCommand command =
        new TimedCommand(
            TimedCommand.CHECKOUT,
            run.stack().workspace().resolve("verify"),
            run.replication().source(),
            run.replication().target());
    verify(command, "still");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(done));
    try {
      verify(command, "under writes");
    } finally {
      done.set(true);
      writer.join();
    }
  }

  /** About 300 changes a second, all over the table. */
  private void write(AtomicBoolean done) {
    Random random = new Random(1);
    Database source = run.replication().source();
    while (!done.get()) {
      source.update(
          "UPDATE orders SET amount = amount + 1 WHERE order_id IN (?, ?)",
          random.nextInt(run.rows()),
          random.nextInt(run.rows()));
      source.update("DELETE FROM orders WHERE order_id = ?", random.nextInt(run.rows()));
      LockSupport.parkNanos(Duration.ofMillis(8).toNanos());
    }
  }

  private static void verify(TimedCommand command, String condition) {
    Duration time = command.time(Map.of("JAVA_OPTS", "-Xmx" + HEAP), List.of("verify"));
    System.out.printf("    verify in %s, %s: %.1f s%n", HEAP, condition, time.toMillis() / 1e3);
  }
}
