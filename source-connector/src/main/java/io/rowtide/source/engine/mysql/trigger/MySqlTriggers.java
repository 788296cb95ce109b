package io.rowtide.source.engine.mysql.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.mysql.catalog.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import io.rowtide.source.engine.mysql.read.MySqlKeyText;
import io.rowtide.source.engine.mysql.read.MySqlReaderLock;
import io.rowtide.source.engine.mysql.read.MySqlServerIdentity;
import io.rowtide.source.engine.mysql.read.MySqlSourceDialect;
import io.rowtide.source.engine.mysql.read.RowReader;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.method.trigger.TriggerEngine;
import io.rowtide.source.method.trigger.TriggerNames;
import io.rowtide.source.method.trigger.TriggerRepair;
import io.rowtide.source.method.trigger.TriggerSettings;
import io.rowtide.source.method.trigger.TriggerTable;
import io.rowtide.source.method.trigger.Triggers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Trigger capture from MySQL and MariaDB. */
public final class MySqlTriggers implements Triggers {
  /** A trigger that the server has. It goes with its table when that is renamed. */
  private record Found(TableId name, TableId table, String created) {}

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

  private final MySqlDatabase database;
  private final ControlConnection control;
  private final Connection connection;
  private final MySqlCatalogReader catalogs;
  private final RowReader reader;
  private final MySqlReaderLock lock;
  private final MySqlTriggerSql sql;
  private final String account;
  private final MySqlNoWaitDdl ddl;

  public static SourceEngine<LogSource> engine(Settings settings) {
    MySqlDatabase database = new MySqlDatabase(Login.of(settings));
    return new TriggerEngine(
        settings,
        database,
        () -> {
          MySqlSourceDialect sessions = new MySqlSourceDialect(database, settings);
          return sessions.lend(() -> new MySqlTriggers(sessions, settings));
        });
  }

  private MySqlTriggers(MySqlSourceDialect sessions, Settings settings) throws SQLException {
    database = sessions.database();
    connection = sessions.control();
    control = sessions.describe(connection);
    catalogs = sessions.catalogs(connection, new TableSelection(settings, CaptureKind.TRIGGER));
    reader = new RowReader(sessions);
    lock = sessions.lock(connection);
    account = sessions.account(connection);
    ddl = new MySqlNoWaitDdl(connection, origin().engine().equals(MySqlDatabase.MARIADB));
    String chosen = settings.get(TriggerSettings.SHADOW_SCHEMA);
    List<String> schemas = Sql.list(connection, "SHOW DATABASES", row -> row.getString(1));
    sql =
        new MySqlTriggerSql(
            database,
            TriggerNames.of(settings),
            chosen.isEmpty()
                ? Sql.one(connection, "SELECT COALESCE(DATABASE(), '')", row -> row.getString(1))
                : ColumnChoice.find(chosen, schemas).orElse(chosen));
  }

  @Override
  public ControlConnection control() {
    return control;
  }

  @Override
  public DatabaseIdentity identity() throws SQLException {
    return MySqlServerIdentity.read(control);
  }

  @Override
  public Installation inspect(Problems problems, boolean validating) throws SQLException {
    List<MySqlTable> tables = catalogs.check(problems, validating);
    if (!Sql.list(connection, "SHOW DATABASES", row -> row.getString(1)).contains(sql.schema())) {
      problems.add(
          TriggerSettings.SHADOW_SCHEMA,
          "The shadow table needs a database that exists and that the user can see. End connection.url with one, or name one in shadow.schema.");
    }
    MySqlGrants grants = MySqlGrants.read(connection);
    List<Found> found = triggers();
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
            || Sql.one(
                connection,
                "SELECT NOT @@log_bin OR @@log_bin_trust_function_creators",
                row -> row.getBoolean(1));
    Map<TableId, Found> unwanted = new LinkedHashMap<>();
    found.forEach(trigger -> unwanted.put(trigger.name(), trigger));
    List<TriggerTable> watched = new ArrayList<>();
    for (MySqlTable table : tables) {
      TableId id = table.shape().table();
      List<String> statements = new ArrayList<>();
      StringBuilder stamp = new StringBuilder(storage.stamp(id));
      for (MySqlTriggerSql.Definition wanted : sql.triggers(table)) {
        Found trigger = unwanted.remove(wanted.name());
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
              reader.of(table),
              statements.isEmpty() ? stamp.toString() : "",
              !storage.showsTruncates(id),
              new MySqlKeyText(database, table)::row));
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
      Collection<Found> triggers, List<TableId> shadows, MySqlGrants grants) {
    return Stream.concat(
            triggers.stream()
                .map(
                    trigger ->
                        TriggerRepair.removal(
                            "a trigger of " + trigger.table(),
                            trigger.table(),
                            List.of(drop(trigger.name())),
                            ddl.isPossible(grants) && grants.allow(trigger.table(), "TRIGGER"))),
            shadows.stream()
                .map(
                    table ->
                        TriggerRepair.removal(
                            "the shadow table " + table,
                            table,
                            List.of("DROP TABLE IF EXISTS " + database.quote(table)),
                            grants.allow(table, "DROP"))))
        .toList();
  }

  private String drop(TableId trigger) {
    return "DROP TRIGGER IF EXISTS " + database.quote(trigger);
  }

  private List<Found> triggers() throws SQLException {
    return Sql.list(
        connection,
        TRIGGERS,
        row ->
            new Found(
                new TableId(row.getString(1), row.getString(2)),
                new TableId(row.getString(1), row.getString(3)),
                row.getString(4)),
        sql.names().stem());
  }

  private List<TableId> shadows() throws SQLException {
    return Sql.list(
        connection,
        SHADOWS,
        row -> new TableId(row.getString(1), row.getString(2)),
        sql.names().shadow());
  }

  @Override
  public void lock() throws SQLException {
    lock.acquire();
  }

  @Override
  public void checkLock(Problems problems) throws SQLException {
    lock.check(problems);
    if (Sql.one(
        connection, "SELECT CONCAT(@@read_only) NOT IN ('0', 'OFF')", row -> row.getBoolean(1))) {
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
  public boolean isLockTimeout(SQLException failure) {
    return MySqlCatalogReader.isLocked(failure);
  }

  @Override
  public boolean isMissing(SQLException failure) {
    return MySqlCatalogReader.isChanged(failure);
  }

  @Override
  public String script(List<String> statements) {
    return "DELIMITER //\n" + String.join("//\n", statements) + "//\nDELIMITER ;";
  }
}
