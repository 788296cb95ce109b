package io.rowtide.source.engine.postgres.read;

import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.ServerClock;
import io.rowtide.source.capture.task.SourceConnections;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens a source's connections. */
public final class PostgresSourceDialect extends SourceConnections {
  /** A server that is silent for this long in the middle of an answer is taken for dead. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final int OLDEST_MAJOR = 14;

  /** Names in catalog queries, and in the text of reg* values, must not depend on the role. */
  private static final List<String> COMMON =
      List.of(
          "search_path = pg_catalog",
          "statement_timeout = 0",
          "idle_session_timeout = 0",
          "jit = off");

  /** A copy made from a dump has another OID, and a standby the same. */
  private static final String IDENTITY =
      """
      SELECT concat_ws(' ', oid, datname, CASE WHEN has_function_privilege('pg_control_system()', 'EXECUTE') THEN 'known' END)
      FROM pg_database WHERE datname = current_database()""";

  private final PostgresDatabase database;
  private final boolean dedicated;
  private @Nullable DatabaseIdentity identity;

  private PostgresSourceDialect(PostgresDatabase database, boolean dedicated) {
    super(database);
    this.database = database;
    this.dedicated = dedicated;
  }

  /** For a method that keeps a lock or a stream in its session, and so refuses a pooler. */
  public static PostgresSourceDialect dedicated(PostgresDatabase database) {
    return new PostgresSourceDialect(database, true);
  }

  /** For a method that needs nothing to outlast a transaction. */
  public static PostgresSourceDialect poolable(PostgresDatabase database) {
    return new PostgresSourceDialect(database, false);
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

  public ControlConnection control(Settings settings) throws SQLException {
    Connection connection = control();
    return new ControlConnection(
        this,
        connection,
        new SourceInfo(
            PostgresDatabase.ENGINE,
            settings.get(SourceSettings.TOPIC_PREFIX),
            connection.getCatalog()),
        clock(connection));
  }

  /** The database that these connections first led to. */
  public DatabaseIdentity identity(Connection connection) throws SQLException {
    if (identity == null) {
      identity = readIdentity(connection);
    }
    return identity;
  }

  /** A pooler can move to another database while its clients stay connected. */
  public void requireSameDatabase(Connection connection) throws SQLException {
    if (PostgresDatabase.isPooled(connection)
        && !identity(connection).equals(readIdentity(connection))) {
      throw new SQLException("the pooler has moved to another database", "08000");
    }
  }

  private static DatabaseIdentity readIdentity(Connection connection) throws SQLException {
    String name = Sql.one(connection, IDENTITY, row -> row.getString(1));
    if (name.endsWith(" known")) {
      name +=
          Sql.one(
              connection,
              "SELECT system_identifier FROM pg_control_system()",
              row -> row.getString(1));
    }
    return DatabaseIdentity.of(name, name, List.of());
  }

  /** For the catalog and the slot. It outwaits an autovacuum, which yields after a second. */
  public Connection control() throws SQLException {
    return open(Map.of(), PATIENCE, "lock_timeout = '2s'", "synchronous_commit = local");
  }

  /** Chunks must walk the key's index even when the table has no statistics. */
  @Override
  protected Connection newReader() throws SQLException {
    return open(
        Map.of(),
        READER_PATIENCE,
        "lock_timeout = '100ms'",
        "enable_sort = off",
        "max_parallel_workers_per_gather = 0");
  }

  public Connection replication() throws SQLException {
    return open(Map.of("replication", "database", "preferQueryMode", "simple"), PATIENCE);
  }

  private Connection open(Map<String, String> options, Duration patience, String... settings)
      throws SQLException {
    Connection connection =
        add(dedicated ? database.connectDedicated(options) : database.connect());
    connection.setNetworkTimeout(Runnable::run, (int) patience.toMillis());
    int major = connection.getMetaData().getDatabaseMajorVersion();
    if (major < OLDEST_MAJOR) {
      throw new SQLException(
          "the server is PostgreSQL %s. Upgrade it to %s or later".formatted(major, OLDEST_MAJOR));
    }
    PostgresDatabase.set(connection, Stream.concat(COMMON.stream(), Stream.of(settings)).toList());
    return connection;
  }
}
