package io.rowtide.tests.benchmark.commands;

import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.trial.Rest;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.SqlFailure;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the command from a SQLite file into PostgreSQL, and has it verify each mirror. */
@Command(name = "sqlite", description = "Times a snapshot and a comparison of a SQLite file.")
public final class SqliteTimes implements Runnable {
  private static final String ORDERS =
      """
      INSERT INTO orders
      WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
      SELECT n, n * 7919 % 100000, 'new', n * 104729 % 1000000 / 100.0,
        iif(n % 4 > 0, lower(hex(randomblob(16))), NULL), datetime(1700000000 + n, 'unixepoch', 'subsec')
      FROM numbers""";

  @Option(names = "--rows", description = "Rows in the table (${DEFAULT-VALUE}).")
  int rows = 1_000_000;

  @Option(names = "--runs", description = "Runs (${DEFAULT-VALUE}).")
  int runs = 3;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final Map<String, Figures> times = new LinkedHashMap<>();

  @Override
  public void run() {
    try (Stack stack =
        Stack.withIdleBroker("sqlite", Source.Kind.POSTGRES.source(), Target.POSTGRES)) {
      for (int run = 1; run <= runs; run++) {
        measure(stack, "run_" + run);
      }
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
    Figures.print("%,d rows, in seconds".formatted(rows), times);
  }

  private void measure(Stack stack, String name) throws SQLException {
    String url = "jdbc:sqlite:" + stack.workspace().resolve(name + ".db");
    try (Database to = new Database(stack.to(), name + "_target");
        Session source = new Session(DriverManager.getConnection(url))) {
      source.execute(
          "CREATE TABLE orders (order_id INTEGER PRIMARY KEY, customer_id BIGINT, status VARCHAR(20), amount DECIMAL(12,2), note VARCHAR(100), updated_at DATETIME)");
      source.update(ORDERS, rows);
      TimedCommand command =
          new TimedCommand(
              TimedCommand.CHECKOUT,
              stack.workspace().resolve(name),
              url,
              to,
              Map.of("main.orders", Map.of("mode", "compare")));
      time(stack, command, "Snapshot", "run", "--once");
      source.execute(
          "UPDATE orders SET status = 'shipped' WHERE order_id % 10000 = 1",
          "DELETE FROM orders WHERE order_id % 10000 = 2");
      time(stack, command, "Comparison", "run", "--once");
      time(stack, command, "Verify", "verify");
    }
  }

  private void time(Stack stack, TimedCommand command, String title, String... arguments) {
    Rest.await(stack, Optional.empty(), Duration.ofSeconds(10));
    times
        .computeIfAbsent(title, unused -> new Figures())
        .add(command.time(Map.of(), List.of(arguments)));
  }
}
