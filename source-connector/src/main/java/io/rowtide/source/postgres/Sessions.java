package io.rowtide.source.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.postgres.PostgresDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a source's connections, and can end them all from any thread, even in mid-call. */
final class Sessions implements AutoCloseable {
  /** A server that is silent for this long in the middle of an answer is taken for dead. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Logger log = LoggerFactory.getLogger(Sessions.class);

  /** Names in catalog queries, and in the text of reg* values, must not depend on the role. */
  private static final String COMMON =
      "SET search_path = pg_catalog; SET statement_timeout = 0; SET idle_session_timeout = 0;"
          + " SET jit = off; SET default_transaction_isolation = 'read committed';";

  private final PostgresDatabase database;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Sessions(PostgresDatabase database) {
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
    Connection connection = database.connect(options);
    open.add(connection);
    if (closed) {
      end(connection);
    }
    connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
    if (connection.getMetaData().getDatabaseMajorVersion() >= ServerChecks.OLDEST_MAJOR) {
      Sql.execute(connection, COMMON + settings);
    }
    return connection;
  }

  void end(Connection connection) {
    open.remove(connection);
    try {
      connection.abort(Runnable::run);
    } catch (SQLException failure) {
      log.debug("Cannot abort a connection: {}", database.describe(failure));
    }
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(this::end);
  }
}
