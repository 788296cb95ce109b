package io.rowtide.tests.benchmark.stack;

import static org.awaitility.Awaitility.await;

import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.MySqlEngine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.server.MySqlServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** MySQL at its default settings, which sync both logs at each commit. */
final class MySqlSource implements Source {
  private static final String DIRTY_SHARE =
      "SET GLOBAL innodb_max_dirty_pages_pct = %1$s, GLOBAL innodb_max_dirty_pages_pct_lwm = %1$s";
  private static final String DIRTY_PAGES =
      "SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Innodb_buffer_pool_pages_dirty'";
  private static final int FEW_PAGES = 500;

  @Override
  public Engine start(Workspace workspace, Map<String, String> postgresSettings) {
    MySqlServer server =
        new MySqlServer(workspace, "source", Map.of("cte_max_recursion_depth", "4294967295"));
    server.start();
    return new MySqlEngine(server);
  }

  @Override
  public String momentType() {
    return "timestamp(6)";
  }

  @Override
  public String longTextType() {
    return "mediumtext";
  }

  @Override
  public String now() {
    return "sysdate(6)";
  }

  @Override
  public String integer(String number) {
    return number;
  }

  @Override
  public String digest(String number) {
    return "left(sha2(%s, 256), 32)".formatted(number);
  }

  @Override
  public String series(String values, long first, long last) {
    return ("WITH RECURSIVE ids (n) AS (SELECT CAST(%s AS SIGNED) UNION ALL"
            + " SELECT n + 1 FROM ids WHERE n < %s) SELECT %s FROM ids")
        .formatted(first, last, values);
  }

  @Override
  public void hurried(Session session, Runnable writes) {
    session.execute("SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 0");
    try {
      writes.run();
    } finally {
      session.execute("SET GLOBAL sync_binlog = 1, GLOBAL innodb_flush_log_at_trx_commit = 1");
    }
  }

  /**
   * FLUSH TABLES would write the dirty pages too, but can wait minutes for the statistics thread.
   */
  @Override
  public void settle(Database database, List<String> tables) {
    database.execute(
        "ANALYZE LOCAL TABLE " + String.join(", ", tables), DIRTY_SHARE.formatted("0"));
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(10))
        .until(() -> database.number(DIRTY_PAGES) < FEW_PAGES);
    database.execute(DIRTY_SHARE.formatted("DEFAULT"));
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
