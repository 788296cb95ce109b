package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.server.PgBouncerServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Through PgBouncer, in server sessions that an application shares and has changed. */
class PoolerIT extends PostgresCase {
  private static final String[] TABLES = {"t0", "t1", "t2", "t3"};

  private static final String APPLICATION =
      """
      CREATE TEMPORARY TABLE basket (n int);
      SET IntervalStyle = sql_standard; SET extra_float_digits = -9; SET bytea_output = escape;
      SET array_nulls = off; SET xmloption = document; SET quote_all_identifiers = on;
      SET search_path = nowhere; SET default_transaction_isolation = serializable;
      SET default_transaction_read_only = on; SET ROLE pg_monitor""";

  /** All that a client can leave in a session. */
  private static final String STATE =
      """
      SELECT name || '=' || setting FROM pg_settings
      UNION ALL SELECT 'role ' || current_user
      UNION ALL SELECT 'prepared ' || statement FROM pg_prepared_statements
      UNION ALL SELECT 'cursor ' || name FROM pg_cursors WHERE name <> ''
      UNION ALL SELECT 'table ' || relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
      UNION ALL SELECT 'lock ' || objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()""";

  @AutoClose
  private final PgBouncerServer pooler =
      new PgBouncerServer(
          Servers.workspace(),
          "pgbouncer-" + pipeline.prefix(),
          (PostgresServer) source.engine().server());

  PoolerIT() {
    pooler.route("own", "pool_mode=session pool_size=9 dbname=" + source.name());
    pooler.route("shop", "dbname=" + source.name());
    pooler.start();
    capture.set("connection.url", pooler.url(source.name()));
  }

  @Test
  void queryCaptureSinkAndVerifyAreExactAndLeaveNothingBehind() throws SQLException {
    for (int i = 0; i < TABLES.length; i++) {
      // Tables whose columns differ only in their order would swap values in a shared stage.
      source.execute(
          """
          CREATE TABLE %s AS SELECT id, %s, id / 7::float8 AS f, id * interval '-1 day +1 s' AS i,
            '\\x00ff5c'::bytea AS bytes, now() AS at, ARRAY['x', NULL] AS list, 'a<b/>'::xml AS x
          FROM generate_series(1, 5000) id; ALTER TABLE %1$s ADD PRIMARY KEY (id)"""
              .formatted(TABLES[i], i % 2 == 0 ? "1 AS a, 2 AS b" : "2 AS b, 1 AS a"));
    }
    pollByComparing();
    capture.set("table.public.t0.where", "id IN (SELECT id FROM t1)");
    pipeline
        .sinkConnector()
        .set("connection.url", pooler.url(target.name()))
        .set("tasks.max", 3)
        .set(
            "consumer.override.partition.assignment.strategy",
            "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    Map<String, List<String>> ofSource = inEachSession(source.name(), APPLICATION);
    Map<String, List<String>> ofTarget = inEachSession(target.name(), APPLICATION);

    pipeline.start().awaitMirrored(TABLES);
    for (String table : TABLES) {
      source.execute(
          "UPDATE %s SET a = id, f = f / 3 WHERE id %% 2 = 0".formatted(table),
          "DELETE FROM %s WHERE id > 4500".formatted(table));
    }
    pipeline.awaitMirrored(TABLES);
    source.execute("UPDATE t0 SET b = 0, list = '{NULL}', at = now() WHERE id = 1");
    pipeline.awaitMirrored("t0");

    assertThat(pipeline.verify(Duration.ofSeconds(5)))
        .hasSize(TABLES.length)
        .allMatch(VerificationResult::isEqual);
    assertUnchanged(source, ofSource);
    assertUnchanged(target, ofTarget);
  }

  @Test
  void logAndTriggerCaptureRefuseItBeforeTheySetAnything() throws SQLException {
    source.execute(TABLE, THREE_ROWS);
    Map<String, List<String>> before = inEachSession(source.name(), APPLICATION);

    assertThat(problemOn("connection.url")).contains("transaction pooler", "query capture");
    capture.set("connector.class", "io.rowtide.source.TriggerSourceConnector");
    assertThat(problemOn("connection.url")).contains("transaction pooler");
    assertUnchanged(source, before);

    capture.set("connection.url", pooler.url("own"));
    pipeline.start().awaitMirrored("t");
  }

  @Test
  void poolerThatMovesToAnotherDatabaseStopsQueryCapture() throws IOException {
    source.execute(TABLE, THREE_ROWS);

    pollByComparing();
    capture.set("connection.url", pooler.url("shop"));
    pipeline.start().awaitMirrored("t");

    try (Database other = new Database(source.engine(), pipeline.prefix() + "_other")) {
      other.execute(TABLE);
      pooler.route("shop", "dbname=" + other.name());
      pooler.reload();

      assertThat(capture.awaitHeldTables()).contains("another database", "snapshot.version");
      assertThat(pipeline.differences(Table.named("t"))).isEmpty();
    }
  }

  @Test
  void hookThatCannotRunInATransactionStillRuns() throws SQLException {
    source.execute(TABLE, THREE_ROWS);
    Login login = new Login(pooler.url(source.name()), PostgresServer.USER, "");

    try (Connection connection = new PostgresDatabase(login, "hook").connect()) {
      Sql.execute(connection, "VACUUM t");
    }

    assertThat(source.number("SELECT reltuples FROM pg_class WHERE relname = 't'")).isEqualTo(3);
  }

  @Test
  void schemaInTheUrlIsTheCurrentOne() throws SQLException {
    source.execute("CREATE SCHEMA mirror", "CREATE SCHEMA \"A, b\"");

    for (var path : Map.of("Mirror,public", "mirror", "%22A,%20b%22", "A, b").entrySet()) {
      Login login =
          new Login(
              pooler.url(source.name()) + "?currentSchema=" + path.getKey(),
              PostgresServer.USER,
              "");
      try (Connection connection = new PostgresDatabase(login, "sink").connect()) {
        connection.setAutoCommit(false);
        assertThat(connection.getSchema()).isEqualTo(path.getValue());
      }
    }
  }

  private void pollByComparing() {
    capture
        .set("connector.class", "io.rowtide.source.QuerySourceConnector")
        .set("mode", "compare")
        .set("compare.interval.ms", 500);
  }

  /** The pooler replaces a session whose client left in the middle of a read. */
  private void assertUnchanged(Database database, Map<String, List<String>> before)
      throws SQLException {
    Map<String, List<String>> after = inEachSession(database.name(), "SELECT 1");
    List<String> fresh =
        inEachSession(PostgresServer.ADMIN_DATABASE, "SELECT 1").values().iterator().next();
    assertThat(after.keySet()).containsAnyElementsOf(before.keySet());
    after.forEach(
        (process, state) ->
            assertThat(state)
                .containsExactlyInAnyOrderElementsOf(before.getOrDefault(process, fresh)));
  }

  /**
   * Holds all of a pool's sessions at once, runs SQL in each, and gives their states by process.
   */
  private Map<String, List<String>> inEachSession(String database, String sql) throws SQLException {
    List<Session> clients = new ArrayList<>();
    Map<String, List<String>> states = new HashMap<>();
    try {
      while (clients.size() < PgBouncerServer.POOL_SIZE) {
        Session client = new Session(pooler.connect(database));
        clients.add(client);
        client.execute("BEGIN", sql);
        states.put(
            client.value("SELECT pg_backend_pid()"),
            client.column(STATE).stream()
                .filter(line -> !line.startsWith("transaction_"))
                .toList());
      }
      clients.forEach(client -> client.execute("COMMIT"));
      return states;
    } finally {
      clients.forEach(Session::close);
    }
  }
}
