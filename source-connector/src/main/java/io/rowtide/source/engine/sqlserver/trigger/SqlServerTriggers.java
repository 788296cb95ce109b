package io.rowtide.source.engine.sqlserver.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.JdbcTriggers;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.sqlserver.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.SqlServerColumn;
import io.rowtide.source.engine.sqlserver.SqlServerReaderLock;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import io.rowtide.source.engine.sqlserver.SqlServerTableSql;
import io.rowtide.source.engine.sqlserver.types.SqlServerKeyText;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.trigger.TriggerNames;
import io.rowtide.source.method.trigger.TriggerRepair;
import io.rowtide.source.method.trigger.TriggerSettings;
import io.rowtide.source.method.trigger.TriggerTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Trigger capture from SQL Server. TRUNCATE and bulk loads fire no trigger, so every table is also
 * read now and then.
 */
public final class SqlServerTriggers extends JdbcTriggers {
  static final Setting<Boolean> ALLOW_OUTPUT_ERRORS =
      Setting.flag("allow.output.errors")
          .orElse(false)
          .doc(
              "On a table that has a trigger, SQL Server fails a statement with OUTPUT and no INTO, and one whose OUTPUT goes INTO that table. Set this to true once you know that no application writes to the captured tables so; Entity Framework Core 7 and later does by default.");
  public static final List<Setting<?>> SETTINGS = List.of(ALLOW_OUTPUT_ERRORS);

  /** Something that is installed: a trigger (TR), a shadow table (U) or its sequence (SO). */
  private record Installed(
      TableId name, String type, TableId table, String modified, boolean enabled) {}

  private static final String INSTALLED =
      """
      SELECT SCHEMA_NAME(o.schema_id), o.name, o.type, COALESCE(OBJECT_NAME(t.parent_id), o.name),
        CONVERT(varchar(50), o.modify_date, 126), COALESCE(t.is_disabled, 0)
      FROM sys.objects o LEFT JOIN sys.triggers t ON t.object_id = o.object_id
      WHERE o.type IN ('TR', 'U', 'SO') AND CHARINDEX(?, o.name) = 1
      ORDER BY CASE o.type WHEN 'TR' THEN 1 WHEN 'U' THEN 2 ELSE 3 END, o.name""";

  /** A user sees another only if it has a permission on that one. */
  private static final String HAS_USER =
      "SELECT COUNT(*) FROM sys.database_principals p WHERE p.name = ?";

  private static final List<String> USE = List.of("SELECT", "INSERT", "UPDATE", "DELETE");

  private final Settings settings;
  private final SqlServerCatalogReader catalog;
  private final SqlServerTriggerSql sql;

  public static SourceEngine<LogSource> engine(SqlServerSourceDialect dialect) {
    return engine(dialect, SqlServerTriggers::new);
  }

  private SqlServerTriggers(SqlServerSourceDialect dialect, SourceSessions sessions)
      throws SQLException {
    super(sessions, new SqlServerReaderLock(sessions));
    settings = dialect.settings();
    catalog =
        new SqlServerCatalogReader(sessions, new TableSelection(settings, CaptureKind.TRIGGER));
    sql =
        new SqlServerTriggerSql(
            database, TriggerNames.of(settings), shadowSchema(), catalog.requirements().user());
  }

  @Override
  protected String defaultSchema() throws SQLException {
    return Sql.text(connection, "SELECT COALESCE(SCHEMA_NAME(), 'dbo')");
  }

  @Override
  public Installation inspect(Problems problems, boolean validating) throws SQLException {
    checkSetup(problems);
    List<SqlServerTable> tables = catalog.check(problems, validating);
    Map<TableId, Installed> unwanted = new LinkedHashMap<>();
    installed().forEach(found -> unwanted.put(found.name(), found));
    unwanted.remove(new TableId(sql.schema(), sql.sequenceName()));
    boolean hasShadow =
        unwanted.remove(sql.shadowName()) != null
            && may(sql.shadow(), "OBJECT", USE)
            && hasWriter();
    boolean owns = mayInDatabase("CONTROL");
    boolean impersonates = owns || may(sql.writer(), "USER", List.of("IMPERSONATE"));
    List<TriggerRepair> repairs = new ArrayList<>();
    if (!hasShadow) {
      repairs.add(
          new TriggerRepair(
              "set up the shadow table",
              sql.shadowName(),
              sql.createShadow(),
              List.of(
                  grant(String.join(", ", USE), sql.shadowName()),
                  "GRANT IMPERSONATE ON USER::%s TO %s"
                      .formatted(database.quote(sql.writer()), database.quote(sql.user()))),
              owns,
              true));
    }
    List<TriggerTable> watched = new ArrayList<>();
    for (SqlServerTable table : tables) {
      Definition wanted = sql.trigger(table);
      Installed trigger = unwanted.remove(wanted.name());
      boolean inOrder =
          trigger != null && trigger.enabled() && trigger.table().equals(table.entry().id());
      if (!inOrder) {
        repairs.add(install(table, wanted, owns, impersonates));
      }
      watched.add(
          new TriggerTable(
              table,
              sessions.rows(SqlServerTableSql.of(sessions, table)),
              inOrder ? Objects.requireNonNull(trigger).modified() : "",
              true,
              keyRows(
                  table.shape(),
                  (column, text) ->
                      SqlServerKeyText.cell(text, table.shape().columns().get(column).type()))));
    }
    repairs.addAll(removal(unwanted.values()));
    return new Installation(
        watched, hasShadow ? Optional.of(sql.statements()) : Optional.empty(), repairs);
  }

  private void checkSetup(Problems problems) throws SQLException {
    if (!settings.get(ALLOW_OUTPUT_ERRORS)) {
      problems.add(
          ALLOW_OUTPUT_ERRORS,
          "Once a table has a trigger, SQL Server fails every INSERT, UPDATE, DELETE and MERGE on it that has OUTPUT with no INTO (error 334), and every OUTPUT INTO it (error 331). Entity Framework Core 7 and later writes the first way by default. If no application does either, set allow.output.errors=true. Otherwise use query or log capture.");
    }
    if (!schemas().contains(sql.schema())) {
      problems.add(
          TriggerSettings.SHADOW_SCHEMA,
          "The database has no schema '%s' for the shadow table. Name one that it has in shadow.schema."
              .formatted(sql.schema()));
    }
  }

  /** A trigger of that name can be on another table, after tables were renamed. */
  private TriggerRepair install(
      SqlServerTable table, Definition trigger, boolean owns, boolean impersonates) {
    TableId id = table.entry().id();
    List<String> statements =
        new ArrayList<>(
            List.of("DROP TRIGGER IF EXISTS " + database.quote(trigger.name()), trigger.create()));
    boolean masked = table.keyColumns().stream().anyMatch(SqlServerColumn::masked);
    if (masked) {
      // Or else the trigger would note the mask, and not the key.
      statements.add(0, "GRANT UNMASK TO " + database.quote(sql.writer()));
    }
    return new TriggerRepair(
        "install the trigger of " + id,
        id,
        statements,
        List.of(grant("VIEW DEFINITION", id)),
        table.entry().rights().alter() && (masked ? owns : impersonates),
        true);
  }

  private String grant(String rights, TableId table) {
    return "GRANT %s ON %s TO %s"
        .formatted(rights, database.quote(table), database.quote(sql.user()));
  }

  @Override
  public List<TriggerRepair> removal() throws SQLException {
    List<TriggerRepair> repairs = removal(installed());
    if (hasWriter()) {
      repairs.add(
          TriggerRepair.removal(
              "the user " + sql.writer(),
              sql.shadowName(),
              List.of("DROP USER IF EXISTS " + database.quote(sql.writer())),
              mayInDatabase("ALTER ANY USER")));
    }
    return repairs;
  }

  private List<TriggerRepair> removal(Collection<Installed> installed) throws SQLException {
    List<TriggerRepair> repairs = new ArrayList<>();
    for (Installed found : installed) {
      boolean trigger = found.type().equals("TR");
      String kind = trigger ? "TRIGGER" : found.type().equals("U") ? "TABLE" : "SEQUENCE";
      repairs.add(
          TriggerRepair.removal(
              "the %s %s".formatted(kind.toLowerCase(Locale.ROOT), found.name()),
              found.table(),
              List.of("DROP %s IF EXISTS %s".formatted(kind, database.quote(found.name()))),
              trigger
                  ? may(database.quote(found.table()), "OBJECT", List.of("ALTER"))
                  : may(database.quote(found.name().schema()), "SCHEMA", List.of("ALTER"))));
    }
    return repairs;
  }

  /** In the order in which they can be dropped. */
  private List<Installed> installed() throws SQLException {
    return Sql.list(
        connection,
        INSTALLED,
        row -> {
          String schema = row.getString(1);
          return new Installed(
              new TableId(schema, row.getString(2)),
              row.getString(3).strip(),
              new TableId(schema, row.getString(4)),
              row.getString(5),
              !row.getBoolean(6));
        },
        sql.names().stem());
  }

  @Override
  protected List<String> schemas() throws SQLException {
    return Sql.texts(connection, "SELECT s.name FROM sys.schemas s");
  }

  private boolean hasWriter() throws SQLException {
    return Sql.one(connection, HAS_USER, row -> row.getInt(1) > 0, sql.writer());
  }

  private boolean mayInDatabase(String right) throws SQLException {
    return may(database.quote(String.valueOf(origin().database())), "DATABASE", List.of(right));
  }

  private boolean may(String quoted, String kind, List<String> rights) throws SQLException {
    for (String right : rights) {
      if (!Sql.isTrue(connection, "SELECT HAS_PERMS_BY_NAME(?, ?, ?)", quoted, kind, right)) {
        return false;
      }
    }
    return true;
  }

  /** While DDL waits for a table, everything else that uses the table waits behind it. */
  @Override
  public void execute(String statement, TableId table) throws SQLException {
    try {
      SqlServerDatabase.execute(connection, "SET LOCK_TIMEOUT 200; " + statement);
    } finally {
      SqlServerDatabase.execute(connection, SqlServerSourceDialect.WAITING);
    }
  }
}
