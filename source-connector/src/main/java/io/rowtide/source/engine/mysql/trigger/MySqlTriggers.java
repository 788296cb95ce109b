package io.rowtide.source.engine.mysql.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.JdbcTriggers;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.MySqlKeyText;
import io.rowtide.source.engine.mysql.MySqlReaderLock;
import io.rowtide.source.engine.mysql.MySqlSourceDialect;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.MySqlTableSql;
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
import java.util.Map;
import java.util.Optional;

/** Trigger capture from MySQL and MariaDB. */
public final class MySqlTriggers extends JdbcTriggers {
  /** A trigger that the server has. It goes with its table when that is renamed. */
  private record Installed(TableId name, TableId table, String created) {}

  private static final String TRIGGERS =
      """
      SELECT TRIGGER_SCHEMA, TRIGGER_NAME, EVENT_OBJECT_TABLE, CONCAT_WS('', CREATED) FROM information_schema.TRIGGERS
      WHERE LOCATE(?, TRIGGER_NAME) = 1 ORDER BY 1, 2""";
  private static final String SHADOWS =
      "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_NAME = ?";

  /**
   * A trigger keeps the mode of its making, and in a strict one a conversion could fail a write.
   */
  private static final String BEFORE_DDL =
      "SET SESSION sql_mode = 'ALLOW_INVALID_DATES', lock_wait_timeout = 1";

  private final MySqlSourceDialect dialect;
  private final MySqlCatalogReader catalog;
  private final MySqlTriggerSql sql;
  private final MySqlNoWaitDdl ddl;

  public static SourceEngine<LogSource> engine(Settings settings) {
    return engine(new MySqlSourceDialect(settings, CaptureKind.TRIGGER), MySqlTriggers::new);
  }

  private MySqlTriggers(MySqlSourceDialect dialect, SourceSessions sessions) throws SQLException {
    super(sessions, new MySqlReaderLock(sessions));
    this.dialect = dialect;
    catalog =
        new MySqlCatalogReader(
            sessions, new TableSelection(dialect.settings(), CaptureKind.TRIGGER));
    ddl = new MySqlNoWaitDdl(connection, origin().engine().equals(MySqlDatabase.MARIADB));
    sql = new MySqlTriggerSql(database, TriggerNames.of(dialect.settings()), shadowSchema());
  }

  @Override
  protected String defaultSchema() throws SQLException {
    return Sql.text(connection, "SELECT COALESCE(DATABASE(), '')");
  }

  @Override
  protected List<String> schemas() throws SQLException {
    return Sql.texts(connection, "SHOW DATABASES");
  }

  @Override
  public Installation inspect(Problems problems, boolean validating) throws SQLException {
    List<MySqlTable> tables = catalog.check(problems, validating);
    if (!schemas().contains(sql.schema())) {
      problems.add(
          TriggerSettings.SHADOW_SCHEMA,
          "The shadow table needs a database that exists and that the user can see. End connection.url with one, or name one in shadow.schema.");
    }
    String account = catalog.account();
    MySqlGrants grants = MySqlGrants.read(connection);
    List<Installed> found = triggers();
    MySqlTableStorage storage =
        MySqlTableStorage.read(
            connection,
            origin().engine(),
            grants.allowEverywhere("PROCESS"),
            tables.stream().map(table -> table.shape().table().schema()).distinct().toList());
    TableId shadow = new TableId(sql.schema(), sql.names().shadow());
    boolean mayUse = grants.allow(shadow, "SELECT", "INSERT", "UPDATE", "DELETE");
    boolean hasShadow = mayUse && shadows().contains(shadow);
    List<TriggerRepair> repairs = new ArrayList<>();
    if (!hasShadow) {
      repairs.add(
          new TriggerRepair(
              "set up the shadow table",
              shadow,
              List.of(sql.createShadow()),
              List.of(
                  "GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO %s"
                      .formatted(sql.shadow(), account)),
              mayUse && grants.allow(shadow, "CREATE"),
              true));
    }
    boolean trusted =
        grants.allowEverywhere("SUPER")
            || Sql.isTrue(connection, "SELECT NOT @@log_bin OR @@log_bin_trust_function_creators");
    Map<TableId, Installed> unwanted = new LinkedHashMap<>();
    found.forEach(trigger -> unwanted.put(trigger.name(), trigger));
    List<TriggerTable> watched = new ArrayList<>();
    for (MySqlTable table : tables) {
      TableId id = table.shape().table();
      List<String> statements = new ArrayList<>();
      StringBuilder stamp = new StringBuilder(storage.stamp(id));
      for (Definition wanted : sql.triggers(table)) {
        Installed trigger = unwanted.remove(wanted.name());
        if (trigger != null && trigger.table().equals(id)) {
          stamp.append(trigger.created());
        } else {
          statements.addAll(List.of(BEFORE_DDL, drop(wanted.name()), wanted.create()));
        }
      }
      if (!statements.isEmpty()) {
        // Without TRIGGER, the user cannot even see whether they are there.
        repairs.add(
            new TriggerRepair(
                "install the triggers of " + id,
                id,
                statements.stream().distinct().toList(),
                List.of("GRANT TRIGGER ON %s TO %s".formatted(database.quote(id), account)),
                trusted && ddl.isPossible(grants) && grants.allow(id, "TRIGGER"),
                true));
      }
      watched.add(
          new TriggerTable(
              table,
              sessions.rows(MySqlTableSql.of(dialect.database(), table, MySqlTableSql.READ_ONLY)),
              statements.isEmpty() ? stamp.toString() : "",
              !storage.showsTruncates(id),
              keyRows(table.shape(), new MySqlKeyText(database, table)::cell)));
    }
    if (!grants.allowEverywhere("PROCESS")) {
      problems.advise(
          TriggerSettings.TRIGGERS,
          "TRUNCATE fires no trigger, so every table is also read at compare.interval.ms. To spare that, run: GRANT PROCESS ON *.* TO %s;"
              .formatted(account));
    }
    repairs.addAll(
        removal(
            unwanted.values(),
            shadows().stream().filter(other -> !other.equals(shadow)).toList(),
            grants));
    return new Installation(
        watched, hasShadow ? Optional.of(sql.statements()) : Optional.empty(), repairs);
  }

  @Override
  public List<TriggerRepair> removal() throws SQLException {
    return removal(triggers(), shadows(), MySqlGrants.read(connection));
  }

  private List<TriggerRepair> removal(
      Collection<Installed> triggers, List<TableId> shadows, MySqlGrants grants) {
    List<TriggerRepair> repairs = new ArrayList<>();
    for (Installed trigger : triggers) {
      TableId table = trigger.table();
      boolean permitted = ddl.isPossible(grants) && grants.allow(table, "TRIGGER");
      List<String> drop = List.of(drop(trigger.name()));
      repairs.add(TriggerRepair.removal("a trigger of " + table, table, drop, permitted));
    }
    for (TableId table : shadows) {
      boolean permitted = grants.allow(table, "DROP");
      List<String> drop = List.of("DROP TABLE IF EXISTS " + database.quote(table));
      repairs.add(TriggerRepair.removal("the shadow table " + table, table, drop, permitted));
    }
    return repairs;
  }

  private String drop(TableId trigger) {
    return "DROP TRIGGER IF EXISTS " + database.quote(trigger);
  }

  private List<Installed> triggers() throws SQLException {
    return Sql.list(
        connection,
        TRIGGERS,
        row ->
            new Installed(
                new TableId(row.getString(1), row.getString(2)),
                new TableId(row.getString(1), row.getString(3)),
                row.getString(4)),
        sql.names().stem());
  }

  private List<TableId> shadows() throws SQLException {
    return Sql.list(connection, SHADOWS, CatalogRows.as(TableId.class), sql.names().shadow());
  }

  @Override
  public void checkLock(Problems problems) throws SQLException {
    super.checkLock(problems);
    if (Sql.isTrue(connection, "SELECT CONCAT(@@read_only) NOT IN ('0', 'OFF')")) {
      problems.add(
          Login.URL,
          "The server is read-only, as a replica is, and replicated rows fire no trigger. Point connection.url at the server that the application writes to.");
    }
  }

  @Override
  public void execute(String statement, TableId table) throws SQLException {
    ddl.execute(statement, table);
  }

  @Override
  public String script(List<String> statements) {
    return "DELIMITER //\n" + String.join("//\n", statements) + "//\nDELIMITER ;";
  }
}
