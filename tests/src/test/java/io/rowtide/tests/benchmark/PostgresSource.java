package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PostgresEngine;
import java.util.Map;

/** PostgreSQL at its default settings. */
final class PostgresSource implements Source {
  @Override
  public Engine start(Workspace workspace) {
    PostgresServer server = new PostgresServer(workspace, "source", Map.of());
    server.start();
    return new PostgresEngine(server);
  }

  @Override
  public String createOrders() {
    return """
           CREATE TABLE orders (
             order_id bigint PRIMARY KEY, customer_id bigint, status varchar(20),
             amount decimal(12,2), note varchar(100), updated_at timestamptz)
           """;
  }

  @Override
  public String insertOrders() {
    return """
           INSERT INTO orders
           SELECT n, n * 7919 % 100000, 'new', n * 104729 % 1000000 / 100.0,
                  CASE WHEN n % 4 > 0 THEN md5(n::text) END, clock_timestamp()
           FROM generate_series(?::bigint, ?::bigint) n
           """;
  }

  @Override
  public void settle(Database database) {
    database.execute("VACUUM ANALYZE orders", "CHECKPOINT");
  }

  @Override
  public Map<String, String> debeziumSettings(Pipeline pipeline) {
    Database database = pipeline.source();
    return Map.of(
        "connector.class",
        "io.debezium.connector.postgresql.PostgresConnector",
        "plugin.name",
        "pgoutput",
        "database.dbname",
        database.name(),
        "slot.name",
        database.name());
  }
}
