package io.rowtide.source.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.postgres.PostgresDatabase;
import io.rowtide.source.log.Connections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;

/** Opens a source's connections. */
final class Sessions extends Connections {
  /** A server that is silent for this long in the middle of an answer is taken for dead. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Names in catalog queries, and in the text of reg* values, must not depend on the role. */
  private static final String COMMON =
      "SET search_path = pg_catalog; SET statement_timeout = 0; SET idle_session_timeout = 0;"
          + " SET jit = off; SET default_transaction_isolation = 'read committed';";

  private final PostgresDatabase database;

  Sessions(PostgresDatabase database) {
    super(database);
    this.database = database;
  }

  PostgresDatabase database() {
    return database;
  }

  /** For the catalog and the slot. It outwaits an autovacuum, which yields after a second. */
  Connection control() throws SQLException {
    return open(Map.of(), "SET lock_timeout = '2s'; SET synchronous_commit = local");
  }

  /** For rows. Chunks must walk the key's index even when the table has no statistics. */
  Connection reader() throws SQLException {
    return open(
        Map.of(),
        "SET lock_timeout = '100ms'; SET enable_sort = off; SET max_parallel_workers_per_gather = 0");
  }

  Connection replication() throws SQLException {
    return open(Map.of("replication", "database", "preferQueryMode", "simple"), "");
  }

  private Connection open(Map<String, String> options, String settings) throws SQLException {
    Connection connection = add(database.connect(options));
    connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
    if (connection.getMetaData().getDatabaseMajorVersion() >= ServerChecks.OLDEST_MAJOR) {
      Sql.execute(connection, COMMON + settings);
    }
    return connection;
  }
}
