package io.rowtide.source.engine.postgres.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.JdbcTriggers;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.postgres.PostgresCatalogReader;
import io.rowtide.source.engine.postgres.PostgresPartitionedRows;
import io.rowtide.source.engine.postgres.PostgresSourceDialect;
import io.rowtide.source.engine.postgres.PostgresTable;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.trigger.TriggerNames;
import io.rowtide.source.method.trigger.TriggerRepair;
import io.rowtide.source.method.trigger.TriggerSettings;
import io.rowtide.source.method.trigger.TriggerTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Trigger capture from PostgreSQL. */
public final class PostgresTriggers extends JdbcTriggers {
  private final PostgresSourceDialect dialect;
  private final PostgresCatalogReader catalog;
  private final PostgresTriggerSql sql;
  private final String role;

  public static SourceEngine<LogSource> engine(Settings settings) {
    return engine(new PostgresSourceDialect(settings, CaptureKind.TRIGGER), PostgresTriggers::new);
  }

  private PostgresTriggers(PostgresSourceDialect dialect, SourceSessions sessions)
      throws SQLException {
    super(sessions, new PostgresReaderLock(sessions.connection(), dialect.settings()));
    this.dialect = dialect;
    TableSelection selection = new TableSelection(dialect.settings(), CaptureKind.TRIGGER);
    catalog = new PostgresCatalogReader(sessions, selection);
    sql = new PostgresTriggerSql(database, TriggerNames.of(dialect.settings()), shadowSchema());
    role = database.quote(catalog.role());
  }

  @Override
  protected String defaultSchema() throws SQLException {
    dialect.beginAsUser(connection);
    String schema = Sql.text(connection, "SELECT coalesce(pg_catalog.current_schema(), 'public')");
    sessions.rollBack(connection);
    return schema;
  }

  @Override
  protected List<String> schemas() throws SQLException {
    return Sql.texts(connection, "SELECT nspname FROM pg_namespace");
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
    boolean hasShadow = shadow.isPresent() && shadow.get().usable();
    if (!hasShadow) {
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
          new TriggerTable(
              table,
              PostgresPartitionedRows.of(sessions, dialect, table),
              stamp,
              false,
              keyRows(table.shape(), (column, text) -> cell(table, column, text))));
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
    return new Installation(
        watched, hasShadow ? Optional.of(sql.statements()) : Optional.empty(), repairs);
  }

  private static Object cell(PostgresTable table, int column, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return table.columns().type(column).codec().decoder().decode(bytes, 0, bytes.length);
  }

  @Override
  public List<TriggerRepair> removal() throws SQLException {
    return removal(PostgresTriggerCatalog.read(connection, sql.names()), Set.of());
  }

  private List<TriggerRepair> removal(PostgresTriggerCatalog installed, Set<TableId> wanted) {
    List<TriggerRepair> repairs = new ArrayList<>();
    for (PostgresTriggerCatalog.Routine function : installed.functions().values()) {
      TableId name = function.name();
      List<String> drop =
          PostgresTriggerSql.drop("FUNCTION " + database.quote(name) + "() CASCADE");
      repairs.add(
          TriggerRepair.removal("the triggers that call " + name, name, drop, function.ours()));
    }
    for (PostgresTriggerCatalog.Table table : installed.shadows()) {
      TableId name = table.name();
      List<String> drop = PostgresTriggerSql.drop("TABLE " + database.quote(name));
      repairs.add(TriggerRepair.removal("the shadow table " + name, name, drop, table.ours()));
    }
    repairs.removeIf(repair -> wanted.contains(repair.table()));
    return repairs;
  }

  @Override
  public void checkLock(Problems problems) throws SQLException {
    super.checkLock(problems);
    if (Sql.isTrue(connection, "SELECT pg_is_in_recovery()")) {
      problems.add(Login.URL, "The server is a standby. Point connection.url at its primary.");
    }
  }

  /** A transaction that has the table goes ahead of a lock that waits for it, so none deadlocks. */
  @Override
  public void execute(String statement, TableId table) throws SQLException {
    Sql.execute(connection, statement);
  }
}
