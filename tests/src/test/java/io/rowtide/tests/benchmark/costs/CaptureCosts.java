package io.rowtide.tests.benchmark.costs;

import io.rowtide.tests.benchmark.contender.ConnectReplication;
import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.report.Result;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.trial.FinishLine;
import io.rowtide.tests.benchmark.trial.Rest;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures what each capture method costs, from PostgreSQL. */
@Command(
    name = "capture",
    description = "Measures query and trigger capture against log capture.",
    sortOptions = false)
public final class CaptureCosts implements Runnable {
  enum Part {
    LOAD,
    COMPARE,
    IDLE,
    PGBENCH
  }

  private static final Pattern COMPARED =
      Pattern.compile(
          "Comparison of \\S+ took (\\d+) ms, and found 100 rows changed and 100 deleted");
  private static final Duration IDLE_RUN = Duration.ofSeconds(10);
  private static final int WARM_UP_ROWS = 50_000;
  private static final int IDLE_INTERVAL_MS = 50;

  @Option(names = "--only", description = "Run some parts: load, compare, idle or pgbench.")
  List<Part> only = List.of();

  @Option(
      names = "--rows",
      description =
          "Rows in a table (${DEFAULT-VALUE}). The larger comparison has ten times as many.")
  int rows = 1_000_000;

  @Option(names = "--runs", description = "Runs of each measurement (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final Source source = Source.Kind.POSTGRES.source();

  @Override
  public void run() {
    for (Part part : only.isEmpty() ? List.of(Part.values()) : only) {
      String name = "capture-" + Result.word(part);
      String heap = part == Part.COMPARE ? "512m" : Worker.DEFAULT_HEAP;
      try (Stack stack = Stack.start(name, source, Target.POSTGRES, false);
          Worker worker = Worker.start(stack, "worker", heap, Map.of(), List.of())) {
        switch (part) {
          case LOAD -> load(worker);
          case COMPARE -> compare(worker);
          case IDLE -> idle(worker);
          case PGBENCH -> new PgbenchCost(worker).run(runs);
        }
      }
    }
  }

  /** The methods take turns in one worker, after a round that warms it up. */
  private void load(Worker worker) {
    Map<String, Figures> times = new LinkedHashMap<>();
    for (int run = 0; run <= runs; run++) {
      for (String method : List.of("Log", "Query", "Trigger", "Query, full refresh")) {
        try (Pipeline pipeline = worker.pipeline(method.split(",", -1)[0]);
            Orders orders = fill(pipeline, run == 0 ? WARM_UP_ROWS : rows)) {
          if (method.startsWith("Query")) {
            pipeline
                .sourceConnector()
                .set("cursor.column", "updated_at")
                .set("mode", method.equals("Query") ? "incremental" : "full_refresh");
          }
          Replication replication = new ConnectReplication(pipeline);
          replication.prepare(orders);
          FinishLine finish = new FinishLine(replication, orders);
          Rest.await(worker.stack(), Optional.of(worker), Duration.ofSeconds(5));
          Duration time = finish.timeFrom(replication::start);
          if (run == runs) {
            pipeline.awaitMirrored("orders");
          }
          if (run > 0) {
            times.computeIfAbsent(method, unused -> new Figures()).add(time);
          }
        }
      }
    }
    Figures.print("First load of %,d rows, in seconds".formatted(rows), times);
  }

  /** There is no sink: a comparison's work is all in the source. */
  private void compare(Worker worker) {
    Map<String, Figures> times = new LinkedHashMap<>();
    for (int size : List.of(rows, 10 * rows)) {
      try (Pipeline pipeline = worker.pipeline("Query");
          Orders orders = new Orders(source, pipeline.source())) {
        orders.insert(size);
        source.settle(pipeline.source(), List.of("orders"));
        Connector capture = pipeline.sourceConnector().set("mode", "compare");
        capture.start();
        awaitSent(worker, pipeline, 0);
        for (int run = 0; run <= runs; run++) {
          int before = comparisons(worker).size();
          long records = pipeline.topics().size(pipeline.topic("orders"));
          pipeline
              .source()
              .execute(
                  "UPDATE orders SET amount = amount + 1 WHERE order_id <= 100",
                  "DELETE FROM orders WHERE order_id > " + (size - 100L * (run + 1)));
          capture.patch("run.request", "run " + run);
          pipeline.await("a comparison", () -> comparisons(worker).size() > before);
          awaitSent(worker, pipeline, records);
          if (run > 0) {
            times
                .computeIfAbsent("%,d rows".formatted(size), unused -> new Figures())
                .add(comparisons(worker).get(before));
          }
        }
      }
    }
    Figures.print("A comparison in a 512 MB heap, in seconds", times);
  }

  /** A record holds many rows, so the end is when the topic has grown, and then stays as it is. */
  private static void awaitSent(Worker worker, Pipeline pipeline, long recordsBefore) {
    String topic = pipeline.topic("orders");
    pipeline.await(
        "the last record",
        () -> {
          long records =
              pipeline.topics().names().contains(topic) ? pipeline.topics().size(topic) : 0;
          Rest.await(worker.stack(), Optional.of(worker), Duration.ofSeconds(5));
          return records > recordsBefore && records == pipeline.topics().size(topic);
        });
  }

  private static List<Duration> comparisons(Worker worker) {
    try {
      return COMPARED
          .matcher(Files.readString(worker.server().log()))
          .results()
          .map(found -> Duration.ofMillis(Long.parseLong(found.group(1))))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The processor time of all the server's processes, over polls that find nothing. */
  private void idle(Worker worker) {
    Map<String, Figures> costs = new LinkedHashMap<>();
    for (String method : List.of("Query", "Trigger")) {
      try (Pipeline pipeline = worker.pipeline(method);
          Orders orders = fill(pipeline, rows)) {
        pipeline.sourceConnector().set("poll.interval.ms", IDLE_INTERVAL_MS);
        if (method.equals("Query")) {
          pipeline.sourceConnector().set("cursor.column", "updated_at").set("lookback.ms", 1);
        }
        pipeline.sourceConnector().start();
        awaitSent(worker, pipeline, 0);
        for (int run = 0; run <= runs; run++) {
          Duration before = processorTime(worker);
          Awaitility.await().pollDelay(IDLE_RUN).atMost(IDLE_RUN.multipliedBy(2)).until(() -> true);
          double micros = processorTime(worker).minus(before).toNanos() / 1e3;
          if (run > 0) {
            costs
                .computeIfAbsent(method, unused -> new Figures())
                .add(micros * IDLE_INTERVAL_MS / 1000 / IDLE_RUN.toMillis());
          }
        }
      }
    }
    Figures.print("The server's processor time an idle poll, ms", costs);
  }

  private static Duration processorTime(Worker worker) {
    return worker
        .stack()
        .from()
        .server()
        .process()
        .descendants()
        .map(process -> process.info().totalCpuDuration().orElse(Duration.ZERO))
        .reduce(Duration.ZERO, Duration::plus);
  }

  private Orders fill(Pipeline pipeline, int count) {
    Orders orders = new Orders(source, pipeline.source());
    orders.insert(count);
    pipeline.source().execute("CREATE INDEX ON orders (updated_at, order_id)");
    source.settle(pipeline.source(), List.of("orders"));
    return orders;
  }
}
