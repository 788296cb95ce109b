package io.rowtide.source.postgres.read;

import io.rowtide.core.envelope.Origin;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.postgres.PostgresDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.source.task.Connections;
import io.rowtide.source.task.Control;
import io.rowtide.source.task.ServerClock;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;

/** Opens a source's connections. */
public final class Sessions extends Connections {
  /** A server that is silent for this long in the middle of an answer is taken for dead. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final int OLDEST_MAJOR = 14;

  /** Names in catalog queries, and in the text of reg* values, must not depend on the role. */
  private static final String COMMON =
      "SET search_path = pg_catalog; SET statement_timeout = 0; SET idle_session_timeout = 0;"
          + " SET jit = off; SET default_transaction_isolation = 'read committed';";

  private final PostgresDatabase database;

  public Sessions(PostgresDatabase database) {
    super(database);
    this.database = database;
  }

  public static PostgresDatabase databaseOf(Settings settings) {
    return new PostgresDatabase(Login.of(settings), "rowtide " + settings.connectSetting("name"));
  }

  public static ServerClock clock(Connection connection) throws SQLException {
    return new ServerClock(
        connection, "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint");
  }

  @Override
  public PostgresDatabase database() {
    return database;
  }

  public Control control(Settings settings) throws SQLException {
    Connection connection = control();
    return new Control(
        this,
        connection,
        new Origin(
            PostgresDatabase.ENGINE,
            settings.get(SourceSettings.TOPIC_PREFIX),
            connection.getCatalog()),
        clock(connection));
  }

  /** For the catalog and the slot. It outwaits an autovacuum, which yields after a second. */
  public Connection control() throws SQLException {
    return open(Map.of(), PATIENCE, "SET lock_timeout = '2s'; SET synchronous_commit = local");
  }

  /** Chunks must walk the key's index even when the table has no statistics. */
  @Override
  protected Connection newReader() throws SQLException {
    return open(
        Map.of(),
        READER_PATIENCE,
        "SET lock_timeout = '100ms'; SET enable_sort = off; SET max_parallel_workers_per_gather = 0");
  }

  public Connection replication() throws SQLException {
    return open(Map.of("replication", "database", "preferQueryMode", "simple"), PATIENCE, "");
  }

  private Connection open(Map<String, String> options, Duration patience, String settings)
      throws SQLException {
    Connection connection = add(database.connect(options));
    connection.setNetworkTimeout(Runnable::run, (int) patience.toMillis());
    int major = connection.getMetaData().getDatabaseMajorVersion();
    if (major < OLDEST_MAJOR) {
      throw new SQLException(
          "the server is PostgreSQL %s. Upgrade it to %s or later".formatted(major, OLDEST_MAJOR));
    }
    Sql.execute(connection, COMMON + settings);
    return connection;
  }
}
