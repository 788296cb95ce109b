package io.rowtide.tests.benchmark.lake;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a snapshot and a backlog into Iceberg. Each run has a fresh worker, and warms it up. */
@Command(
    name = "lake",
    description =
        "Measures the Iceberg sink beside Debezium with iceberg-kafka-connect, which only appends.",
    sortOptions = false)
public final class LakeRace implements Runnable {
  private static final int WARM_UP_PART = 20;

  @Option(names = "--rows", description = "Rows, and changes to them (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(names = "--runs", description = "Runs of each (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--alone", description = "Leave the peer out.")
  boolean alone;

  @Option(names = "--jvm", paramLabel = "OPTION", description = "One more for the workers' JVMs.")
  List<String> jvm = List.of();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public void run() {
    Map<String, Figures> times = new TreeMap<>();
    try (Stack stack = Stack.start("lake", Source.Kind.POSTGRES.source(), Target.DUCKDB, false)) {
      for (int run = 1; run <= runs; run++) {
        for (boolean isPeer : alone ? List.of(false) : List.of(run % 2 == 0, run % 2 == 1)) {
          String title = isPeer ? "Debezium" : "Rowtide";
          try (Worker worker =
              Worker.forLake(stack, title + run, Worker.DEFAULT_HEAP, isPeer, jvm)) {
            warmUp(worker, isPeer, rows / WARM_UP_PART / 100 * 100);
            List<Duration> both = measure(worker, isPeer, rows / 100 * 100);
            System.out.printf(
                "  %s, run %d: snapshot %.1f s, backlog %.1f s%n",
                title, run, both.get(0).toMillis() / 1e3, both.get(1).toMillis() / 1e3);
            times.computeIfAbsent("Snapshot, " + title, unused -> new Figures()).add(both.get(0));
            times.computeIfAbsent("Backlog, " + title, unused -> new Figures()).add(both.get(1));
          }
        }
      }
    }
    Figures.print("%,d rows and as many changes, in seconds".formatted(rows), times);
  }

  /** So few changes would wait for Rowtide's next commit. */
  private static void warmUp(Worker worker, boolean isPeer, int rows) {
    try (LakeRun run = new LakeRun(worker, isPeer)) {
      if (!isPeer) {
        run.pipeline.sinkConnector().set("commit.interval.ms", 0);
      }
      run.snapshot(rows);
      run.backlog(rows);
    }
  }

  private static List<Duration> measure(Worker worker, boolean isPeer, int rows) {
    try (LakeRun run = new LakeRun(worker, isPeer)) {
      List<Duration> times = List.of(run.snapshot(rows), run.backlog(rows));
      if (!isPeer) {
        run.requireEqual();
      }
      return times;
    }
  }
}
