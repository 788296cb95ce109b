package io.rowtide.tests.benchmark.costs;

import io.rowtide.tests.benchmark.contender.ConnectReplication;
import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.trial.FinishLine;
import io.rowtide.tests.benchmark.trial.Rest;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Pipeline;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures each write mode, and masking, against a plain mirror, from PostgreSQL's log. */
@Command(
    name = "modes",
    description = "Measures the write modes and Mask against a plain mirror.",
    sortOptions = false)
public final class ModeCosts implements Runnable {
  /** What to set, and how to select the mirror's current rows. */
  private record Variant(String name, Map<String, String> source, String mode, String current) {}

  private static final int WARM_UP_ROWS = 50_000;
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

  private final Source source = Source.Kind.POSTGRES.source();
  private final Map<String, Figures> snapshots = new LinkedHashMap<>();
  private final Map<String, Figures> backlogs = new LinkedHashMap<>();

  /** The variants take turns in one worker, after a round that warms it up. */
  @Override
  public void run() {
    try (Stack stack = Stack.start("modes", source, Target.POSTGRES, false);
        Worker worker = Worker.start(stack, "worker", Worker.DEFAULT_HEAP, Map.of(), List.of())) {
      VARIANTS.forEach(variant -> measure(worker, variant, WARM_UP_ROWS));
      snapshots.clear();
      backlogs.clear();
      for (int run = 0; run < runs; run++) {
        VARIANTS.forEach(variant -> measure(worker, variant, rows));
      }
    }
    Figures.print("Snapshot of %,d rows, in seconds".formatted(rows), snapshots);
    Figures.print("Backlog of %,d changes, in seconds".formatted(rows), backlogs);
  }

  private void measure(Worker worker, Variant variant, int count) {
    try (Pipeline pipeline = worker.pipeline("Log");
        Orders orders = new Orders(source, pipeline.source())) {
      pipeline.sourceConnector().set(variant.source());
      pipeline.sinkConnector().set("write.mode", variant.mode());
      Replication replication = new ConnectReplication(pipeline);
      orders.insert(count);
      replication.prepare(orders);
      snapshots
          .computeIfAbsent(variant.name(), unused -> new Figures())
          .add(catchUp(worker, replication, orders, variant, replication::start));
      pipeline.sourceConnector().stop();
      orders.change(count);
      backlogs
          .computeIfAbsent(variant.name(), unused -> new Figures())
          .add(catchUp(worker, replication, orders, variant, replication::resume));
    }
  }

  private Duration catchUp(
      Worker worker, Replication replication, Orders orders, Variant variant, Runnable start) {
    source.settle(replication.source(), orders.tables());
    FinishLine finish = new FinishLine(replication, orders, table -> variant.current());
    Rest.await(worker.stack(), Optional.of(worker), Duration.ofSeconds(5));
    Duration time = finish.timeFrom(start);
    Target.POSTGRES.settle(replication.target(), orders.tables());
    return time;
  }
}
