package io.rowtide.tests.benchmark.contender;

import static org.awaitility.Awaitility.await;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Database;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** PostgreSQL's own publication and subscription, at their defaults: the limit, with no Kafka. */
public record LogicalReplication(Database source, Database target) implements Replication {
  public LogicalReplication(Stack stack) {
    this(new Database(stack.from(), "published"), new Database(stack.to(), "subscribed"));
  }

  @Override
  public void prepare(Orders orders) {
    orders.createIn(target, UnaryOperator.identity());
    // With commit times kept, PostgreSQL 18 takes the first change to each row that it has copied
    // for a conflict, and logs the whole row.
    reconfigure("SET track_commit_timestamp = off");
  }

  @Override
  public void start() {
    source.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    target.execute(
        "CREATE SUBSCRIPTION mirror CONNECTION 'host=%s port=%s dbname=%s user=%s password=%s' PUBLICATION everything"
            .formatted(
                LocalServer.HOST,
                source.engine().server().port(),
                source.name(),
                source.login().user(),
                source.login().password()));
  }

  @Override
  public void stop() {
    awaitNone(target, "pg_subscription_rel WHERE srsubstate <> 'r'");
    target.execute("ALTER SUBSCRIPTION mirror DISABLE");
    awaitNone(source, "pg_replication_slots WHERE active");
  }

  @Override
  public void resume() {
    target.execute("ALTER SUBSCRIPTION mirror ENABLE");
  }

  @Override
  public void requireNoFailure() {
    String errors =
        "SELECT coalesce(sum(apply_error_count + sync_error_count), 0) FROM pg_stat_subscription_stats";
    if (target.number(errors) > 0) {
      throw new IllegalStateException(
          "The subscription failed. See " + target.engine().server().log());
    }
  }

  /** A subscriber stores the publisher's commit times as its own, so each row notes the clock. */
  @Override
  public String trackArrivals() {
    target.execute(
        "ALTER TABLE orders ADD arrived timestamptz",
        "ALTER TABLE orders ALTER arrived SET DEFAULT clock_timestamp()");
    return "arrived";
  }

  @Override
  public void close() {
    try (source;
        target) {
      target.execute("DROP SUBSCRIPTION IF EXISTS mirror");
      reconfigure("RESET track_commit_timestamp");
    }
  }

  private void reconfigure(String change) {
    target.execute("ALTER SYSTEM " + change);
    target.engine().server().restart();
  }

  private static void awaitNone(Database database, String rows) {
    await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> database.number("SELECT count(*) FROM " + rows) == 0);
  }
}
