package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.CatalogIndexes;
import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the tables to capture, and checks them. The catalog shows a user only what it may use. */
public final class MySqlCatalogReader {
  private static final String TABLES =
      """
      SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES
      WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED', 'VIEW')
        AND TABLE_SCHEMA NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema') ORDER BY 1, 2""";
  private static final String ENGINES =
      "SELECT TABLE_NAME, COALESCE(ENGINE, '') FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?";
  private static final String INDEXES =
      """
      SELECT TABLE_NAME, INDEX_NAME, NON_UNIQUE = 0, COALESCE(COLUMN_NAME, ''), SUB_PART IS NOT NULL,
             COLLATION = 'D' FROM information_schema.STATISTICS
      WHERE TABLE_SCHEMA = ? ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX""";

  /** The working copies of gh-ost and pt-online-schema-change. */
  private static final Pattern SCRATCH = Pattern.compile("_.+_(gho|ghc|ghk|del|new|old)");

  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);
  private static final int TABLE_SKIPPED = 1684;
  private static final Pattern SKIPPED_NAME = Pattern.compile("'(.*)'\\.'(.*)'", Pattern.DOTALL);

  private final Database database;
  private final Connection connection;
  private final TableSelection selection;
  private final CaptureEligibility<MySqlCatalogTable> rules;
  private final String engine;
  private final String account;

  /** Under log capture, these hold for as long as no DDL in the log has named their tables. */
  private final MySqlForeignKeys foreignKeys = new MySqlForeignKeys(this::definition);

  private final Map<TableId, MySqlCatalogTable> entries = new LinkedHashMap<>();

  public MySqlCatalogReader(SourceSessions sessions, TableSelection selection) throws SQLException {
    this.selection = selection;
    database = sessions.database();
    connection = sessions.connection();
    engine = sessions.control().origin().engine();
    account = account(sessions);
    boolean logged = selection.captureKind() == CaptureKind.LOG;
    rules = new CaptureEligibility<>(database, selection, table -> table.faults(engine, logged));
  }

  /** The user, as GRANT names it. */
  public static String account(SourceSessions sessions) throws SQLException {
    String user = Sql.text(sessions.connection(), "SELECT CURRENT_USER()");
    int at = user.lastIndexOf('@');
    return sessions.database().quote(user.substring(0, at))
        + "@"
        + sessions.database().quote(user.substring(at + 1));
  }

  public String account() {
    return account;
  }

  public static boolean lacksPrivilege(SQLException failure) {
    return failure.getErrorCode() == 1227;
  }

  CatalogTable entry(TableId table) {
    return Objects.requireNonNull(entries.get(table), "a table that the last check did not list");
  }

  public boolean chooses(TableId table) {
    return selection.chooses(table)
        && (!SCRATCH.matcher(table.name()).matches() || selection.namesOutright(table));
  }

  /** A parent's new name or columns are in its children's definitions too. */
  public void redefined(TableId table, boolean isParent) {
    if (isParent) {
      foreignKeys.forgetAll();
    } else {
      foreignKeys.forget(table);
    }
  }

  /**
   * The tables that can be captured. When validating, names that match nothing are problems too.
   */
  public List<MySqlTable> check(Problems problems, boolean validating) throws SQLException {
    Map<TableId, String> kinds =
        Sql.map(connection, TABLES, CatalogRows.as(TableId.class), row -> row.getString(3));
    requireNoneLocked(false);
    kinds
        .keySet()
        .removeIf(table -> "VIEW".equals(kinds.get(table)) && !selection.takesView(table));
    List<TableId> chosen = kinds.keySet().stream().filter(this::chooses).toList();
    if (selection.captureKind() == CaptureKind.TRIGGER) {
      foreignKeys.forgetAll();
    } else {
      entries.keySet().stream()
          .filter(table -> !kinds.containsKey(table))
          .forEach(foreignKeys::forget);
    }
    entries.clear();
    for (String schema : chosen.stream().map(TableId::schema).distinct().toList()) {
      inSchema(schema, chosen, kinds).forEach(entry -> entries.put(entry.id(), entry));
    }
    List<MySqlCatalogTable> readable = new ArrayList<>();
    for (MySqlCatalogTable entry : entries.values()) {
      if (isReadable(entry, problems)) {
        readable.add(entry);
      }
    }
    for (TableId table : chosen) {
      if (!entries.containsKey(table) && "VIEW".equals(kinds.get(table))) {
        TableRefusal.manual("it is a view that no longer works.", "define it again")
            .addTo(problems, SourceSettings.TABLES.key(), table);
      }
    }
    Map<MySqlCatalogTable, ColumnChoice> sound = rules.check(kinds.keySet(), readable, problems);
    List<MySqlTable> tables = describe(sound);
    if (validating) {
      rules.validate(kinds.keySet(), entries.values(), sound, problems);
    }
    return tables;
  }

  private List<MySqlCatalogTable> inSchema(
      String schema, List<TableId> chosen, Map<TableId, String> kinds) throws SQLException {
    List<TableId> wanted = chosen.stream().filter(table -> table.schema().equals(schema)).toList();
    Map<TableId, List<MySqlColumn>> columns = MySqlColumn.inSchema(connection, schema);
    requireNoneHidden(wanted, columns::containsKey);
    Map<String, String> engines =
        Sql.map(connection, ENGINES, row -> row.getString(1), row -> row.getString(2), schema);
    requireNoneHidden(wanted, table -> !"".equals(engines.get(table.name())));
    Map<String, List<CatalogIndexes.Part>> parts =
        Sql.grouped(
            connection,
            INDEXES,
            row -> row.getString(1),
            CatalogRows.afterKey(CatalogIndexes.Part.class),
            schema);
    requireNoneHidden(wanted, table -> parts.containsKey(table.name()));
    List<MySqlCatalogTable> found = new ArrayList<>();
    for (TableId table : wanted) {
      List<MySqlColumn> own = columns.get(table);
      String storage = engines.get(table.name());
      // One that lacks either was dropped or renamed between these queries.
      if (own != null && storage != null) {
        String kind = Objects.requireNonNull(kinds.get(table));
        found.add(
            new MySqlCatalogTable(
                connection,
                table,
                database.quote(table),
                kind,
                storage,
                own,
                CatalogIndexes.of(parts.getOrDefault(table.name(), List.of()))));
      }
    }
    return found;
  }

  /** The last query must have had an answer for each of these tables, unless it is gone. */
  private void requireNoneHidden(List<TableId> tables, Predicate<TableId> isShown)
      throws SQLException {
    if (!tables.stream().allMatch(isShown)) {
      requireNoneLocked(true);
    }
  }

  /**
   * MariaDB leaves a table that DDL has locked out of a query of its catalog, with only a warning:
   * at once if the session holds any lock, and else after a wait. Taken for dropped, the table
   * would leave, and join again with a snapshot. So this counts as an outage.
   *
   * @param anyHidden whether a chosen table was left out. The warning of a timeout names no table.
   */
  private void requireNoneLocked(boolean anyHidden) throws SQLException {
    Map<Integer, List<String>> warnings =
        Sql.grouped(connection, "SHOW WARNINGS", row -> row.getInt(2), row -> row.getString(3));
    boolean locked = anyHidden && warnings.containsKey(MySqlDatabase.LOCK_TIMEOUT);
    for (String warning : warnings.getOrDefault(TABLE_SKIPPED, List.of())) {
      Matcher name = SKIPPED_NAME.matcher(warning);
      locked |= !name.find() || chooses(new TableId(name.group(1), name.group(2)));
    }
    if (locked) {
      throw new SQLException("DDL has a table locked", "HY000", MySqlDatabase.LOCK_TIMEOUT);
    }
  }

  /**
   * A trigger sees a parent only if that is captured, and a binlog may leave other databases out.
   */
  private List<MySqlTable> describe(Map<MySqlCatalogTable, ColumnChoice> sound)
      throws SQLException {
    Set<TableId> captured =
        sound.keySet().stream().map(MySqlCatalogTable::id).collect(Collectors.toSet());
    Set<String> schemas = captured.stream().map(TableId::schema).collect(Collectors.toSet());
    Predicate<TableId> watched =
        selection.captureKind() == CaptureKind.TRIGGER
            ? captured::contains
            : parent -> schemas.contains(parent.schema());
    List<MySqlTable> tables = new ArrayList<>();
    for (Map.Entry<MySqlCatalogTable, ColumnChoice> found : sound.entrySet()) {
      MySqlCatalogTable entry = found.getKey();
      ColumnChoice choice = found.getValue();
      List<String> descending = entry.indexes().descending(choice.key());
      MySqlTable table = MySqlTable.of(entry.id(), engine, entry.columns(), choice, descending);
      tables.add(
          selection.captureKind() == CaptureKind.QUERY
              ? table
              : table.reachedBy(foreignKeys.reaching(entry.id()), watched));
    }
    return tables;
  }

  /**
   * With grants on some columns only, the catalog hides the others, and the definition is denied.
   */
  private boolean isReadable(MySqlCatalogTable table, Problems problems) throws SQLException {
    if (table.columns().stream().allMatch(MySqlColumn::readable)
        && (selection.captureKind() == CaptureKind.QUERY || foreignKeys.areKnown(table.id()))) {
      return true;
    } else if (MySqlColumn.inTable(connection, table.id()).isEmpty()) {
      // It has been dropped or renamed just now.
      return false;
    }
    unreadable(table.quotedName(), account)
        .addTo(problems, SourceSettings.TABLES.key(), table.id());
    return false;
  }

  static TableRefusal unreadable(String quotedTable, String account) {
    return TableRefusal.mendedBy(
        "the user may not read all of it.",
        "GRANT SELECT ON %s TO %s".formatted(quotedTable, account));
  }

  static boolean isDenied(SQLException failure) {
    return DENIED.contains(failure.getErrorCode());
  }

  /** MariaDB's views of constraints are empty for a user who has only SELECT, so we read this. */
  private Optional<String> definition(TableId table) throws SQLException {
    try {
      return Optional.of(
          Sql.one(
              connection, "SHOW CREATE TABLE " + database.quote(table), row -> row.getString(2)));
    } catch (SQLException failure) {
      if (!database.isMissing(failure) && !isDenied(failure)) {
        throw failure;
      }
      return Optional.empty();
    }
  }
}
