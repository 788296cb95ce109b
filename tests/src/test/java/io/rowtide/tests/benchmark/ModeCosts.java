package io.rowtide.tests.benchmark;

import io.rowtide.tests.fixture.Pipeline;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures each write mode, and masking, against a plain mirror, from PostgreSQL's log. */
@Command(
    name = "modes",
    description = "Measures the write modes and Mask against a plain mirror.",
    sortOptions = false)
final class ModeCosts implements Runnable {
  /** What to set, and how to select the mirror's current rows. */
  private record Variant(String name, Map<String, String> source, String mode, String current) {}

  private static final List<Variant> VARIANTS =
      List.of(
          new Variant("mirror", Map.of(), "mirror", "orders"),
          new Variant("soft_delete", Map.of(), "soft_delete", "orders WHERE NOT _deleted"),
          new Variant("history", Map.of(), "history", "orders WHERE _current"),
          new Variant(
              "append",
              Map.of(),
              "append",
              "(SELECT DISTINCT ON (order_id) * FROM orders ORDER BY order_id, _seq DESC) latest WHERE _op <> 'D'"),
          new Variant(
              "Mask on two columns",
              Map.of(
                  "transforms",
                  "mask",
                  "transforms.mask.type",
                  "io.rowtide.smt.Mask",
                  "transforms.mask.rules",
                  "orders.note:hash, orders.customer_id:hash",
                  "transforms.mask.secret",
                  "a secret for the benchmark alone"),
              "mirror",
              "orders"));

  @Option(
      names = "--rows",
      description = "Rows in the snapshot, and changes in the backlog (${DEFAULT-VALUE}).")
  int rows = 500_000;

  @Option(names = "--runs", description = "Runs of each measurement (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final Source source = new PostgresSource();
  private final Map<String, Figures> snapshots = new LinkedHashMap<>();
  private final Map<String, Figures> backlogs = new LinkedHashMap<>();

  /** The variants take turns in one worker, after a round that warms it up. */
  @Override
  public void run() {
    try (Stack stack = Stack.start("modes", source, Target.POSTGRES, options -> options)) {
      VARIANTS.forEach(variant -> measure(stack, variant, Workload.WARM_UP.rows()));
      snapshots.clear();
      backlogs.clear();
      for (int run = 0; run < runs; run++) {
        VARIANTS.forEach(variant -> measure(stack, variant, rows));
      }
    }
    Figures.print("Snapshot of %,d rows, in seconds".formatted(rows), snapshots);
    Figures.print("Backlog of %,d changes, in seconds".formatted(rows), backlogs);
  }

  private void measure(Stack stack, Variant variant, int count) {
    try (Pipeline pipeline = stack.pipeline("Log");
        Orders orders = new Orders(source, pipeline.source())) {
      pipeline.sourceConnector().set(variant.source());
      pipeline.sinkConnector().set("write.mode", variant.mode());
      orders.insert(count);
      snapshots
          .computeIfAbsent(variant.name(), unused -> new Figures())
          .add(catchUp(pipeline, orders, variant, pipeline::start));
      pipeline.sourceConnector().stop();
      orders.change(count);
      backlogs
          .computeIfAbsent(variant.name(), unused -> new Figures())
          .add(catchUp(pipeline, orders, variant, pipeline.sourceConnector()::resume));
    }
  }

  private Duration catchUp(Pipeline pipeline, Orders orders, Variant variant, Runnable start) {
    source.settle(pipeline.source());
    Duration time = new FinishLine(pipeline, orders.lastId(), variant.current()).timeFrom(start);
    Target.POSTGRES.settle(pipeline.target());
    return time;
  }
}
