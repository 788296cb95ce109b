package io.rowtide.source.engine.postgres.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.PostgresCatalogReader;
import io.rowtide.source.engine.postgres.catalog.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.catalog.PostgresTable;
import io.rowtide.source.engine.postgres.read.PostgresSourceDialect;
import io.rowtide.source.engine.postgres.read.RowReader;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.trigger.ShadowTable;
import io.rowtide.source.method.trigger.TriggerEngine;
import io.rowtide.source.method.trigger.TriggerNames;
import io.rowtide.source.method.trigger.TriggerRepair;
import io.rowtide.source.method.trigger.TriggerSettings;
import io.rowtide.source.method.trigger.TriggerTable;
import io.rowtide.source.method.trigger.Triggers;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Trigger capture from PostgreSQL. */
public final class PostgresTriggers implements Triggers {
  /** A silent task loses its lock this long after its last heartbeat was due. */
  private static final Duration GRACE = Duration.ofSeconds(60);

  private static final String LOCK_HOLDER =
      """
      SELECT a.application_name <> current_setting('application_name')
      FROM pg_locks l JOIN pg_stat_activity a USING (pid)
      WHERE l.locktype = 'advisory' AND l.granted AND a.datname = current_database()
        AND (l.classid::bigint << 32 | l.objid::bigint) = ?""";

  private final PostgresSourceDialect sessions;
  private final Settings settings;
  private final PostgresDatabase database;
  private final ControlConnection control;
  private final Connection connection;
  private final PostgresCatalogReader catalog;
  private final RowReader reader;
  private final PostgresTriggerSql sql;
  private final String role;
  private final long lockKey;

  public static SourceEngine<LogSource> engine(Settings settings) {
    PostgresDatabase database = PostgresSourceDialect.databaseOf(settings);
    return new TriggerEngine(
        settings,
        database,
        () -> {
          PostgresSourceDialect sessions = PostgresSourceDialect.dedicated(database);
          return sessions.lend(() -> new PostgresTriggers(sessions, settings));
        });
  }

  private PostgresTriggers(PostgresSourceDialect sessions, Settings settings) throws SQLException {
    this.sessions = sessions;
    this.settings = settings;
    database = sessions.database();
    control = sessions.control(settings);
    connection = control.connection();
    catalog =
        new PostgresCatalogReader(
            database,
            connection,
            new TableSelection(settings, CaptureKind.TRIGGER),
            new PostgresTypeResolver(connection));
    reader = new RowReader(sessions);
    reader.beginAsUser(connection);
    String usual =
        Sql.one(
            connection,
            "SELECT coalesce(pg_catalog.current_schema(), 'public')",
            row -> row.getString(1));
    Sql.execute(connection, "ROLLBACK");
    String chosen = settings.get(TriggerSettings.SHADOW_SCHEMA);
    List<String> schemas =
        Sql.list(connection, "SELECT nspname FROM pg_namespace", row -> row.getString(1));
    sql =
        new PostgresTriggerSql(
            database,
            TriggerNames.of(settings),
            chosen.isEmpty() ? usual : ColumnChoice.find(chosen, schemas).orElse(chosen));
    String user = Sql.one(connection, "SELECT current_user", row -> row.getString(1));
    role = database.quote(user);
    lockKey = Long.parseLong(Digest.hex(15, sql.names().stem()), 16);
  }

  @Override
  public ControlConnection control() {
    return control;
  }

  @Override
  public DatabaseIdentity identity() throws SQLException {
    return sessions.identity(connection);
  }

  @Override
  public Installation inspect(Problems problems, boolean validating) throws SQLException {
    List<PostgresTable> tables = catalog.check(problems, validating);
    PostgresTriggerCatalog installed = PostgresTriggerCatalog.read(connection, sql.names());
    List<Boolean> rights =
        Sql.list(
            connection,
            "SELECT has_schema_privilege(oid, 'CREATE') AND has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = ?",
            row -> row.getBoolean(1),
            sql.schema());
    if (rights.isEmpty()) {
      problems.add(
          TriggerSettings.SHADOW_SCHEMA,
          "The shadow table's schema is missing. Run: CREATE SCHEMA %s AUTHORIZATION %s; or name another in shadow.schema."
              .formatted(database.quote(sql.schema()), role));
    }
    boolean mayCreate = rights.contains(true);
    Optional<PostgresTriggerCatalog.Table> shadow =
        installed.shadows().stream()
            .filter(table -> table.name().schema().equals(sql.schema()))
            .findFirst();
    List<TriggerRepair> repairs = new ArrayList<>();
    if (shadow.filter(PostgresTriggerCatalog.Table::usable).isEmpty()) {
      List<String> grants =
          List.of(
              "GRANT USAGE ON SCHEMA %s TO %s".formatted(database.quote(sql.schema()), role),
              "GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO %s".formatted(sql.shadow(), role));
      repairs.add(
          new TriggerRepair(
              "set up the shadow table",
              sql.shadowName(),
              shadow.isEmpty() ? List.of(sql.createShadow()) : List.of(),
              grants,
              mayCreate && shadow.isEmpty(),
              true));
    }
    List<TriggerTable> watched = new ArrayList<>();
    Set<TableId> wanted = new HashSet<>(Set.of(sql.shadowName()));
    for (PostgresTable table : tables) {
      String stamp = installed.stamp(table, sql);
      watched.add(
          new TriggerTable(table, reader.of(table), stamp, false, key -> keyRow(table, key)));
      wanted.add(sql.function(table));
      if (stamp.isEmpty()) {
        PostgresTriggerCatalog.Routine old = installed.functions().get(sql.function(table));
        repairs.add(
            new TriggerRepair(
                "install the triggers of " + table.shape().table(),
                table.shape().table(),
                sql.install(table),
                List.of(),
                mayCreate && table.isOwned() && (old == null || old.ours()),
                true));
      }
    }
    repairs.addAll(removal(installed, wanted));
    String name = sql.shadow();
    return new Installation(
        watched,
        shadow
            .filter(PostgresTriggerCatalog.Table::usable)
            .map(
                table ->
                    new ShadowTable.Statements(
                        name, name, "UPDATE " + name, "DELETE FROM " + name, "LIMIT %s")),
        repairs);
  }

  private static Row keyRow(PostgresTable table, List<String> key) {
    @Nullable Object[] cells = new Object[table.shape().columns().size()];
    for (int part = 0; part < key.size(); part++) {
      int column = table.shape().key().get(part);
      byte[] text = key.get(part).getBytes(UTF_8);
      cells[column] = table.type(column).codec().decoder().decode(text, 0, text.length);
    }
    return new Row(cells);
  }

  @Override
  public List<TriggerRepair> removal() throws SQLException {
    return removal(PostgresTriggerCatalog.read(connection, sql.names()), Set.of());
  }

  private List<TriggerRepair> removal(PostgresTriggerCatalog installed, Set<TableId> wanted) {
    return Stream.concat(
            installed.functions().values().stream()
                .filter(function -> !wanted.contains(function.name()))
                .map(
                    function ->
                        TriggerRepair.removal(
                            "the triggers that call " + function.name(),
                            function.name(),
                            PostgresTriggerSql.drop(
                                "FUNCTION %s() CASCADE".formatted(database.quote(function.name()))),
                            function.ours())),
            installed.shadows().stream()
                .filter(table -> !wanted.contains(table.name()))
                .map(
                    table ->
                        TriggerRepair.removal(
                            "the shadow table " + table.name(),
                            table.name(),
                            PostgresTriggerSql.drop("TABLE " + database.quote(table.name())),
                            table.ours())))
        .toList();
  }

  @Override
  public void lock() throws SQLException {
    Sql.execute(
        connection,
        "SET idle_session_timeout = "
            + Math.min(
                Integer.MAX_VALUE, GRACE.plus(settings.get(SourceSettings.HEARTBEAT)).toMillis()));
    if (!Sql.one(connection, "SELECT pg_try_advisory_lock(?)", row -> row.getBoolean(1), lockKey)) {
      throw new SQLException(
          "another task is reading this database for topic.prefix "
              + origin().prefix()
              + ". If it is another connector's, give this one another topic.prefix; if its worker hangs, end that worker's connection",
          "08000");
    }
  }

  @Override
  public void checkLock(Problems problems) throws SQLException {
    if (Sql.list(connection, LOCK_HOLDER, row -> row.getBoolean(1), lockKey).contains(true)) {
      problems.add(SourceSettings.TOPIC_PREFIX, SourceSettings.PREFIX_IN_USE);
    }
    if (Sql.one(connection, "SELECT pg_is_in_recovery()", row -> row.getBoolean(1))) {
      problems.add(Login.URL, "The server is a standby. Point connection.url at its primary.");
    }
  }

  /** A transaction that has the table goes ahead of a lock that waits for it, so none deadlocks. */
  @Override
  public void execute(String statement, TableId table) throws SQLException {
    Sql.execute(connection, statement);
  }

  @Override
  public boolean isLockTimeout(SQLException failure) {
    return PostgresLogCatalog.isLocked(failure);
  }

  @Override
  public boolean isMissing(SQLException failure) {
    return PostgresLogCatalog.isGone(failure);
  }

  @Override
  public String script(List<String> statements) {
    return String.join(";\n", statements) + ";";
  }
}
