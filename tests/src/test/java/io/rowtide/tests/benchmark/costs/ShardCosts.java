package io.rowtide.tests.benchmark.costs;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Topics;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times one backlog in one table, and spread over the shards of a shared mirror. */
@Command(
    name = "shards",
    description = "Measures a backlog over 200 shards against the same changes in one table.",
    sortOptions = false)
public final class ShardCosts implements Runnable {
  private static final int SHARDS = 200;
  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final String TALLY = "SELECT count(*), sum(amount) FROM ";
  private static final String VALUES =
      "SELECT n, n * 7919 %% 100000, 'new', n %% 100000 / 100.0, md5(n::text), now()";

  /** The transactions take turns between the schemas, and change no key twice. */
  private static final String CHANGES =
      """
      DO $$ DECLARE t text; at bigint; BEGIN
        SET synchronous_commit = off;
        FOR turn IN 0..%1$d / 100 - 1 LOOP
          t := 's' || turn %% %2$d || '.orders';
          at := turn / %2$d * 50;
          EXECUTE 'INSERT INTO ' || t || $q$ %3$s FROM generate_series($1 + 1, $1 + 50) n$q$ USING %1$d + at;
          EXECUTE 'UPDATE ' || t || ' SET amount = amount + 1 WHERE id BETWEEN $1 + 1 AND $1 + 40' USING at;
          EXECUTE 'DELETE FROM ' || t || ' WHERE id BETWEEN $1 + 41 AND $1 + 50' USING at;
          COMMIT;
        END LOOP;
      END $$""";

  @Option(names = "--rows", description = "Rows, and changes to them (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(names = "--runs", description = "Runs of each (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public void run() {
    Map<String, Figures> times = new LinkedHashMap<>();
    try (Stack stack =
            Stack.start("shards", Source.Kind.POSTGRES.source(), Target.POSTGRES, false);
        Worker worker = Worker.start(stack, "worker", Worker.DEFAULT_HEAP, Map.of(), List.of())) {
      for (int run = 1; run <= runs; run++) {
        for (int shards : List.of(1, SHARDS)) {
          String title = shards == 1 ? "One table" : shards + " shards";
          try (Pipeline pipeline = worker.pipeline().patience(LIMIT)) {
            Duration time = backlog(pipeline, shards);
            System.out.printf("  %s, run %d: %.1f s%n", title, run, time.toMillis() / 1e3);
            times.computeIfAbsent(title, unused -> new Figures()).add(time);
          }
        }
      }
    }
    Figures.print("A backlog of %,d changes, in seconds".formatted(rows), times);
  }

  private Duration backlog(Pipeline pipeline, int shards) {
    List<String> tables = IntStream.range(0, shards).mapToObj("s%d.orders"::formatted).toList();
    for (String table : tables) {
      pipeline
          .source()
          .execute(
              "CREATE SCHEMA " + table.replace(".orders", ""),
              "CREATE TABLE %s (id bigint PRIMARY KEY, customer_id bigint, status varchar(20), amount decimal(12,2), note varchar(100), updated_at timestamptz)"
                  .formatted(table),
              ("INSERT INTO %s " + VALUES + " FROM generate_series(1::bigint, %d) n")
                  .formatted(table, rows / shards));
    }
    List<NewTopic> topics =
        tables.stream().map(table -> new NewTopic(pipeline.topic(table), 1, (short) 1)).toList();
    Topics.join(pipeline.topics().admin().createTopics(topics).all());
    pipeline.sourceConnector().set("tables", "s*.orders");
    if (shards > 1) {
      pipeline.sinkConnector().set("shard.column", "store").set("shard.value", "{schema}");
    }
    pipeline.start();
    awaitUnion(pipeline, tables);
    pipeline.sourceConnector().stop();
    pipeline.source().execute(CHANGES.formatted(rows, shards, VALUES.replace("%%", "%")));
    pipeline.source().execute("VACUUM ANALYZE", "CHECKPOINT");
    pipeline.target().execute("VACUUM ANALYZE", "CHECKPOINT");

    long began = System.nanoTime();
    pipeline.sourceConnector().resume();
    String done = "SELECT sum(deleted) = %d FROM _rowtide_ledger".formatted(rows / 10);
    while (!pipeline.target().rows(done).get(0).get(0).startsWith("t")
        && System.nanoTime() - began < LIMIT.toNanos()) {
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    Duration time = Duration.ofNanos(System.nanoTime() - began);
    awaitUnion(pipeline, tables);
    return time;
  }

  private static void awaitUnion(Pipeline pipeline, List<String> tables) {
    List<List<String>> wanted =
        pipeline
            .source()
            .rows(
                tables.stream()
                    .map("TABLE "::concat)
                    .collect(Collectors.joining(" UNION ALL ", TALLY + "(", ") AS stores")));
    pipeline.await("the union", () -> pipeline.target().rows(TALLY + "orders").equals(wanted));
  }
}
