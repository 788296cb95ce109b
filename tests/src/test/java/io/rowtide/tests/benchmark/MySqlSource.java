package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.MySqlServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.MySqlEngine;
import io.rowtide.tests.fixture.Pipeline;
import java.util.Map;

/** MySQL at its default settings, which sync both logs at each commit. */
final class MySqlSource implements Source {
  @Override
  public Engine start(Workspace workspace) {
    MySqlServer server =
        new MySqlServer(workspace, "source", Map.of("cte_max_recursion_depth", "4294967295"));
    server.start();
    return new MySqlEngine(server);
  }

  @Override
  public String createOrders() {
    return """
           CREATE TABLE orders (
             order_id bigint PRIMARY KEY, customer_id bigint, status varchar(20),
             amount decimal(12,2), note varchar(100), updated_at timestamp(6))
           """;
  }

  @Override
  public String insertOrders() {
    return """
           INSERT INTO orders
           WITH RECURSIVE ids (n) AS (SELECT CAST(? AS SIGNED) UNION ALL SELECT n + 1 FROM ids WHERE n < ?)
           SELECT n, n * 7919 % 100000, 'new', n * 104729 % 1000000 / 100,
                  CASE WHEN n % 4 > 0 THEN left(sha2(n, 256), 32) END, sysdate(6)
           FROM ids
           """;
  }

  /** Preparing a table for export writes out its dirty pages. */
  @Override
  public void settle(Database database) {
    database.execute("ANALYZE TABLE orders", "FLUSH TABLES orders FOR EXPORT", "UNLOCK TABLES");
  }

  @Override
  public Map<String, String> debeziumSettings(Pipeline pipeline) {
    return Map.ofEntries(
        Map.entry("connector.class", "io.debezium.connector.mysql.MySqlConnector"),
        Map.entry("database.server.id", "1"),
        Map.entry("database.include.list", pipeline.source().name()),
        Map.entry("include.schema.changes", "false"),
        Map.entry("schema.history.internal.kafka.topic", pipeline.prefix() + "-history"),
        Map.entry(
            "schema.history.internal.kafka.bootstrap.servers",
            pipeline.worker().broker().bootstrapServers()));
  }
}
