package io.rowtide.tests.benchmark.stack;

import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PostgresEngine;
import io.rowtide.tests.fixture.Session;
import java.util.List;
import java.util.Map;

/** PostgreSQL at its default settings. */
final class PostgresSource implements Source {
  @Override
  public Engine start(Workspace workspace, Map<String, String> postgresSettings) {
    PostgresServer server = new PostgresServer(workspace, "source", postgresSettings);
    server.start();
    return new PostgresEngine(server);
  }

  @Override
  public String momentType() {
    return "timestamptz";
  }

  @Override
  public String longTextType() {
    return "text";
  }

  @Override
  public String now() {
    return "clock_timestamp()";
  }

  @Override
  public String integer(String number) {
    return "(" + number + ")::int";
  }

  @Override
  public String digest(String number) {
    return "md5((%s)::text)".formatted(number);
  }

  @Override
  public String series(String values, long first, long last) {
    return "SELECT %s FROM generate_series(%s::bigint, %s) n".formatted(values, first, last);
  }

  @Override
  public void hurried(Session session, Runnable writes) {
    session.execute("SET synchronous_commit = off");
    writes.run();
    session.execute("RESET synchronous_commit");
  }

  @Override
  public void settle(Database database, List<String> tables) {
    database.execute("VACUUM ANALYZE " + String.join(", ", tables), "CHECKPOINT");
  }

  @Override
  public Map<String, String> debeziumSettings(Pipeline pipeline) {
    Database database = pipeline.source();
    return Map.ofEntries(
        Map.entry("connector.class", "io.debezium.connector.postgresql.PostgresConnector"),
        Map.entry("plugin.name", "pgoutput"),
        Map.entry("database.dbname", database.name()),
        Map.entry("slot.name", database.name()));
  }
}
