package io.rowtide.tests.benchmark.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.RowtideCommand;
import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.trial.Run;
import io.rowtide.tests.fixture.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Times the verify command, from the start of its JVM, against the snapshot of the same rows. */
record Verifying(Run run) {
  private static final String HEAP = "256m";

  void check() {
    double snapshot = run.snapshot().get(Measure.SECONDS);
    System.out.printf("    snapshot of %,d rows: %.1f s%n", run.rows(), snapshot);
    double still = verify("still");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(done));
    try {
      verify("under writes");
    } finally {
      done.set(true);
      writer.join();
    }
    // The snapshot had the machine to itself, so only the still table's time is held to it.
    if (still > snapshot) {
      throw new IllegalStateException("That is longer than the snapshot took.");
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

  private double verify(String condition) {
    Database source = run.replication().source();
    try {
      Path file = run.stack().workspace().resolve("orders.yaml");
      Files.writeString(
          file,
          new ObjectMapper()
              .writeValueAsString(
                  Map.of(
                      "source",
                      source.login(),
                      "target",
                      run.replication().target().login(),
                      "streams",
                      Map.of(source.schema() + ".orders", Map.of("mode", "change-capture")))));
      long began = System.nanoTime();
      Process command =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:+UseSerialGC",
                  "-Xmx" + HEAP,
                  "-cp",
                  System.getProperty("java.class.path"),
                  RowtideCommand.class.getName(),
                  "verify",
                  file.toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(command.getInputStream().readAllBytes(), UTF_8);
      double seconds = (System.nanoTime() - began) / 1e9;
      System.out.printf(
          "    verify in %s, %s: %.1f s%n%s", HEAP, condition, seconds, output.indent(6));
      if (command.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("It did not find them equal.");
      }
      return seconds;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
