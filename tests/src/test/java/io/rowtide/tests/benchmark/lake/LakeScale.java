package io.rowtide.tests.benchmark.lake;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.fixture.PyIceberg;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows what age and size do to an Iceberg mirror, in a worker of 1 GB. Updates are scattered. */
@Command(
    name = "lake-scale",
    description = "Checks an Iceberg mirror after 500 commits, and with ten million rows.",
    sortOptions = false)
public final class LakeScale implements Runnable {
  enum Check {
    AGE,
    SIZE
  }

  private static final int COMMITS = 500;
  private static final int ROWS_A_COMMIT = 1000;
  private static final int BATCH = 50_000;

  @Option(
      names = {"--checks", "--check"},
      split = ",",
      description = "age, size. By default, both.")
  List<Check> checks = List.of(Check.values());

  @Option(names = "--rows", description = "Those of the smaller table (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(names = "--format", description = "Iceberg's format version (${DEFAULT-VALUE}).")
  int format = 2;

  @Option(names = "--jvm", paramLabel = "OPTION", description = "One more for the worker's JVM.")
  List<String> jvm = List.of();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final Random random = new Random(1);

  @Override
  public void run() {
    try (Stack stack =
            Stack.start("lake-scale", Source.Kind.POSTGRES.source(), Target.DUCKDB, false);
        Worker worker = Worker.forLake(stack, "worker", "1g", false, jvm)) {
      if (checks.contains(Check.AGE)) {
        age(worker);
      }
      if (checks.contains(Check.SIZE)) {
        Map<String, Figures> times = new LinkedHashMap<>();
        for (int size : List.of(rows, 10 * rows)) {
          times.put("%,d rows".formatted(size), batches(worker, size));
        }
        Figures.print("A batch of %,d updates, in seconds".formatted(BATCH), times);
      }
    }
  }

  /**
   * Snapshots are kept for 10 seconds, about as many commits as an hour has at the default pace.
   */
  private void age(Worker worker) {
    try (LakeRun run = open(worker)) {
      run.pipeline.sinkConnector().set("snapshot.retention.ms", 10_000);
      run.snapshot(rows);
      describe(run, "when new");
      long lastNanos = 0;
      for (int commit = 1; commit <= COMMITS; commit++) {
        run.update(ROWS_A_COMMIT, scattered(ROWS_A_COMMIT, rows));
        lastNanos = System.nanoTime();
        if (commit % 50 == 0) {
          describe(run, "after %d commits".formatted(commit));
        }
      }
      Wait.atMost(Duration.ofMinutes(5))
          .until(() -> summary(run).get("total-delete-files").equals("0"));
      describe(
          run,
          "once quiet, %d s after the last commit"
              .formatted((System.nanoTime() - lastNanos) / 1_000_000_000));
      run.requireEqual();
    }
  }

  private Figures batches(Worker worker, int size) {
    Figures times = new Figures();
    try (LakeRun run = open(worker)) {
      System.out.printf(
          "  snapshot of %,d rows: %.1f s%n", size, run.snapshot(size).toMillis() / 1e3);
      for (int batch = 0; batch < 7; batch++) {
        Duration time = run.update(BATCH, scattered(BATCH, size));
        System.out.printf("    batch: %.1f s%n", time.toMillis() / 1e3);
        times.add(time);
      }
      run.requireEqual();
    }
    return times;
  }

  private LakeRun open(Worker worker) {
    LakeRun run = new LakeRun(worker, false);
    run.pipeline.sinkConnector().set("commit.interval.ms", 0).set("format.version", format);
    return run;
  }

  private String scattered(int count, int among) {
    return "order_id IN (SELECT generate_series(%d, %d, %d))"
        .formatted(1 + random.nextInt(among / count), among / count * count, among / count);
  }

  private static Map<String, String> summary(LakeRun run) {
    return run.lake.table(LakeRun.MIRROR).currentSnapshot().summary();
  }

  private static void describe(LakeRun run, String when) {
    Map<String, String> summary = summary(run);
    System.out.printf(
        "  %s: %s data files, %s delete files, %d files in all; the fastest of 5 scans took %.2f s in PyIceberg, and %.2f s in Java%n",
        when,
        summary.get("total-data-files"),
        summary.get("total-delete-files"),
        Stream.of("data", "metadata")
            .mapToInt(
                folder ->
                    run.lake
                        .folder()
                        .resolve("mirror/orders")
                        .resolve(folder)
                        .toFile()
                        .list()
                        .length)
            .sum(),
        fastest(() -> PyIceberg.scanSeconds(run.lake.readerConfig(), LakeRun.MIRROR)),
        fastest(() -> javaScanSeconds(run.lake.table(LakeRun.MIRROR))));
  }

  private static double fastest(DoubleSupplier seconds) {
    return DoubleStream.generate(seconds).limit(5).min().orElseThrow();
  }

  private static double javaScanSeconds(Table table) {
    long began = System.nanoTime();
    try (var rows = IcebergGenerics.read(table).build()) {
      rows.forEach(row -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return (System.nanoTime() - began) / 1e9;
  }
}
