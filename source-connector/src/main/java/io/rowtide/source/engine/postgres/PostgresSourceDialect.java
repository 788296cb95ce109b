package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.engine.SourceDialect;
import io.rowtide.source.engine.SourceSessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** How a source connects to PostgreSQL. */
public final class PostgresSourceDialect implements SourceDialect {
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

  private static final String SEES_TIMELINE =
      """
      SELECT has_function_privilege('pg_control_checkpoint()', 'EXECUTE')
        AND has_function_privilege('pg_control_recovery()', 'EXECUTE')""";

  /** After a promotion, only the second has the new timeline until a checkpoint has ended. */
  private static final String TIMELINE =
      """
      SELECT greatest(timeline_id, min_recovery_end_timeline)
      FROM pg_control_checkpoint(), pg_control_recovery()""";

  /** Until a first ANALYZE, only the server's count of writes says anything. */
  private static final String ROW_ESTIMATE =
      """
      WITH RECURSIVE tree AS (
        SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = ? AND c.relname = ?
        UNION SELECT i.inhrelid FROM pg_inherits i JOIN tree ON i.inhparent = tree.oid)
      SELECT sum(CASE WHEN reltuples > 0 THEN reltuples::bigint ELSE pg_stat_get_live_tuples(oid) END)
      FROM pg_class JOIN tree USING (oid) WHERE relkind <> 'p'""";

  private final Settings settings;
  private final PostgresDatabase database;
  private final CaptureKind captureKind;

  /** The database that the present sessions first led to. */
  private @Nullable DatabaseIdentity identity;

  public PostgresSourceDialect(Settings settings, CaptureKind captureKind) {
    this.settings = settings;
    this.captureKind = captureKind;
    database =
        new PostgresDatabase(Login.of(settings), "rowtide " + settings.connectSetting("name"));
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public PostgresDatabase database() {
    return database;
  }

  /** Log and trigger capture keep a stream or a lock in their session, and so refuse a pooler. */
  @Override
  public Connection connect() throws SQLException {
    return captureKind == CaptureKind.QUERY
        ? database.connect()
        : database.connectDedicated(Map.of());
  }

  public Connection connectForReplication(SourceSessions sessions) throws SQLException {
    Map<String, String> options =
        new HashMap<>(Map.of("replication", "database", "preferQueryMode", "simple"));
    // The URL's own factory, which may come from a service file, can be the only way to the server.
    Properties chosen = Driver.parseURL(settings.get(Login.URL), null);
    if (chosen == null || !PGProperty.SOCKET_FACTORY.isPresent(chosen)) {
      options.put(PGProperty.SOCKET_FACTORY.getName(), PostgresPacedSocketFactory.class.getName());
    }
    return sessions.connect(
        () -> database.connectDedicated(options), PostgresSourceDialect::prepare);
  }

  /** The control connection outwaits an autovacuum, which yields after a second. */
  @Override
  public void prepareControl(Connection control) throws SQLException {
    identity = null;
    prepare(control, "lock_timeout = '2s'", "synchronous_commit = local");
  }

  /** Chunks must walk the key's index even when the table has no statistics. */
  @Override
  public void prepareReader(Connection reader) throws SQLException {
    prepare(
        reader,
        "lock_timeout = '100ms'",
        "enable_sort = off",
        "max_parallel_workers_per_gather = 0");
  }

  private static void prepare(Connection connection, String... own) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
    int major = connection.getMetaData().getDatabaseMajorVersion();
    if (major < OLDEST_MAJOR) {
      throw new SQLException(
          "the server is PostgreSQL %s. Upgrade it to %s or later".formatted(major, OLDEST_MAJOR));
    }
    PostgresDatabase.set(connection, Stream.concat(COMMON.stream(), Stream.of(own)).toList());
  }

  /** Begins a transaction in which a user's SQL means what it would in their own session. */
  public void beginAsUser(Connection connection) throws SQLException {
    PostgresDatabase.begin(
        connection, "READ ONLY", List.of(database.usersSearchPath(), "enable_sort = DEFAULT"));
  }

  @Override
  public SourceInfo origin(Connection control, String topicPrefix) throws SQLException {
    return new SourceInfo(PostgresDatabase.ENGINE, topicPrefix, control.getCatalog());
  }

  @Override
  public String clockQuery() {
    return "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint";
  }

  @Override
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
    String name = Sql.text(connection, IDENTITY);
    if (name.endsWith(" known")) {
      name += Sql.text(connection, "SELECT system_identifier FROM pg_control_system()");
    }
    String timeline =
        Sql.isTrue(connection, SEES_TIMELINE) ? " on " + Sql.text(connection, TIMELINE) : "";
    return DatabaseIdentity.of(name, name + timeline, List.of());
  }

  @Override
  public long estimateRows(Connection control, TableId table) throws SQLException {
    return Sql.one(control, ROW_ESTIMATE, row -> row.getLong(1), table.schema(), table.name());
  }

  @Override
  public BlockerSearch blockers(Connection reader, Wait wait) throws SQLException {
    return PostgresBlockers.search(reader, wait);
  }
}
