package io.rowtide.tests.benchmark.costs;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the same rows into PostgreSQL from a CSV file, from PostgreSQL, and by psql alone. */
@Command(
    name = "files",
    description =
        "Measures a CSV file against a snapshot of the same rows, and against psql's \\copy.",
    sortOptions = false)
public final class FileCosts implements Runnable {
  enum Way {
    CSV,
    SNAPSHOT,
    COPY
  }

  private static final String TABLE =
      "CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint, status text, amount numeric, note text, paid boolean, updated_at timestamptz)";
  private static final String ROWS =
      "INSERT INTO orders SELECT n, n * 7919 %% 100000, (ARRAY['new', 'paid', 'sent, in part'])[1 + n %% 3], round(n %% 100000 / 100.0, 2), md5(n::text), n %% 2 = 0, '2025-01-01Z'::timestamptz + n * interval '1.001 s' FROM generate_series(1::bigint, %d) n";
  private static final String TALLY =
      "SELECT count(*), sum(hashtext(concat_ws(' ', id, customer_id, status, amount, note, paid, updated_at))) FROM orders";

  @Option(names = "--rows", description = "Rows in the file (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(
      names = "--runs",
      description = "Runs of each, after one that warms the worker up (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--ways", split = ",", description = "csv, snapshot, copy. By default, all.")
  List<Way> ways = List.of(Way.values());

  @Option(names = "--heap", description = "The worker's (${DEFAULT-VALUE}).")
  String heap = "512m";

  @Option(names = "--jvm", paramLabel = "OPTION", description = "One more for the worker's JVM.")
  List<String> jvm = List.of();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public void run() {
    Map<String, Figures> times = new LinkedHashMap<>();
    try (Stack stack = Stack.start("files", Source.Kind.POSTGRES.source(), Target.POSTGRES, false);
        Worker worker = Worker.forLake(stack, "worker", heap, false, jvm);
        Database source = new Database(stack.from(), "files")) {
      Path file = Files.createDirectories(Worker.inbox(stack)).resolve("orders.csv");
      source.execute(TABLE, ROWS.formatted(rows), "VACUUM ANALYZE", "CHECKPOINT");
      psql(
          source,
          "\\copy (SELECT id, customer_id, status, amount, note, paid::text, updated_at FROM orders) TO '%s' CSV HEADER"
              .formatted(file));
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
      List<List<String>> wanted = source.rows(TALLY);
      for (int run = 0; run <= runs; run++) {
        for (Way way : ways) {
          try (Pipeline pipeline = worker.pipeline()) {
            pipeline.target().execute("CHECKPOINT");
            long began = System.nanoTime();
            load(way, pipeline, source, file);
            Duration time = Duration.ofNanos(System.nanoTime() - began);
            assertThat(pipeline.target().rows(TALLY)).isEqualTo(wanted);
            System.out.printf("  %s, run %d: %.1f s%n", way, run, time.toMillis() / 1e3);
            if (run > 0) {
              times.computeIfAbsent(way.name(), unused -> new Figures()).add(time);
            }
          }
        }
      }
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
    if (runs > 0) {
      Figures.print("%,d rows into PostgreSQL, in seconds".formatted(rows), times);
    }
  }

  private static void load(Way way, Pipeline pipeline, Database source, Path file)
      throws IOException, InterruptedException {
    if (way == Way.COPY) {
      pipeline.target().execute(TABLE);
      psql(pipeline.target(), "\\copy orders FROM '%s' CSV HEADER".formatted(file));
      return;
    }
    pipeline.sourceConnector().set("tables", "public.orders").set(source.connectionConfig());
    if (way == Way.CSV) {
      source.connectionConfig().keySet().forEach(pipeline.sourceConnector()::unset);
      pipeline
          .sourceConnector()
          .set(
              Map.of(
                  "connector.class",
                  "io.rowtide.lake.FileSourceConnector",
                  "connection.url",
                  file.getParent().toString(),
                  "source.path",
                  "*.csv",
                  "key.columns",
                  "id"));
    }
    // A sink looks for new topics only now and then.
    Topics.join(
        pipeline
            .topics()
            .admin()
            .createTopics(List.of(new NewTopic(pipeline.topic("orders"), 1, (short) 1)))
            .all());
    pipeline.start();
    pipeline.await(
        "the last row",
        () ->
            pipeline
                    .target()
                    .number(
                        "SELECT count(*) FROM _rowtide_ledger WHERE last_seq > 0 AND NOT snapshotting")
                == 1);
  }

  private static void psql(Database database, String command)
      throws IOException, InterruptedException {
    var login = database.login();
    ProcessBuilder psql =
        new ProcessBuilder(
            "psql",
            "-qX",
            "-U",
            login.user(),
            "-c",
            command,
            login.url().replaceFirst("^jdbc:([^?]*).*", "$1"));
    psql.environment().put("PGPASSWORD", login.password());
    assertThat(psql.inheritIO().start().waitFor()).as("psql's exit code").isZero();
  }
}
