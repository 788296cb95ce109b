package io.rowtide.source.mysql.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.mysql.catalog.TableRules.Entry;
import io.rowtide.source.mysql.catalog.TableRules.Index;
import io.rowtide.source.mysql.catalog.TableRules.IndexPart;
import io.rowtide.source.offset.OffsetFormat;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the tables to capture, and checks them. The catalog shows a user only what it may use. */
public final class Catalogs {
  private static final String TABLES =
      """
      SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES
      WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')
        AND TABLE_SCHEMA NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema') ORDER BY 1, 2""";
  private static final String ENGINES =
      "SELECT TABLE_NAME, COALESCE(ENGINE, '') FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?";
  private static final String INDEXES =
      """
      SELECT TABLE_NAME, INDEX_NAME, NON_UNIQUE = 0, COALESCE(COLUMN_NAME, ''), SUB_PART IS NOT NULL,
             COLLATION = 'D' FROM information_schema.STATISTICS
      WHERE TABLE_SCHEMA = ? ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX""";

  private static final Pattern CASCADE =
      Pattern.compile("ON (DELETE|UPDATE) (CASCADE|SET NULL|SET DEFAULT)");

  /** The working copies of gh-ost and pt-online-schema-change. */
  private static final Pattern SCRATCH = Pattern.compile("_.+_(gho|ghc|ghk|del|new|old)");

  private static final Set<Integer> DENIED = Set.of(1142, 1143);

  private final MySqlDatabase database;
  private final Connection connection;
  private final TableSelection selection;
  private final TableRules rules;
  private final String account;

  /** Whether a table has a cascade, for as long as no DDL has named it. */
  private final Map<TableId, Boolean> cascades = new HashMap<>();

  public Catalogs(
      MySqlDatabase database,
      Connection connection,
      TableSelection selection,
      String engine,
      String account) {
    this.database = database;
    this.connection = connection;
    this.selection = selection;
    this.account = account;
    rules = new TableRules(database, selection, engine);
  }

  /** Whether a statement failed because its table is gone or is not as it was described. */
  public static boolean isChanged(SQLException failure) {
    return Set.of(1049, 1054, 1146, 1412).contains(failure.getErrorCode());
  }

  public static boolean isLocked(SQLException failure) {
    return failure.getErrorCode() == 1205;
  }

  public boolean chooses(TableId table) {
    return selection.chooses(table)
        && (!SCRATCH.matcher(table.name()).matches() || selection.namesOutright(table));
  }

  public void redefined(TableId table) {
    cascades.remove(table);
  }

  /** The tables that can be captured. When validating, slips in the settings are problems too. */
  public List<MySqlTable> check(Problems problems, boolean validating) throws SQLException {
    Map<TableId, List<String>> kinds =
        Sql.grouped(
            connection,
            TABLES,
            row -> new TableId(row.getString(1), row.getString(2)),
            row -> row.getString(3));
    List<TableId> chosen = kinds.keySet().stream().filter(this::chooses).toList();
    cascades.keySet().retainAll(Set.copyOf(chosen));
    List<MySqlTable> tables = new ArrayList<>();
    for (String schema : chosen.stream().map(TableId::schema).distinct().toList()) {
      for (Entry entry : entries(schema, chosen, kinds)) {
        Optional<Boolean> cascading = inspect(entry, problems);
        if (cascading.isPresent()) {
          rules
              .check(entry, problems)
              .ifPresent(
                  shape ->
                      tables.add(
                          new MySqlTable(
                              shape,
                              entry.columns(),
                              entry.descending(shape.keyNames()),
                              cascading.get())));
          if (validating) {
            rules.checkSpeed(entry, connection, problems);
          }
        }
      }
    }
    Set<TableId> clashing =
        selection.check(
            kinds.keySet(), tables.stream().map(table -> table.shape().table()).toList(), problems);
    tables.removeIf(table -> clashing.contains(table.shape().table()));
    if (validating) {
      OffsetFormat.checkRoom(
          tables.stream()
              .collect(
                  Collectors.toMap(
                      table -> table.shape().table(), table -> table.columns().size())),
          problems);
      selection.checkForSlips(kinds.keySet(), chosen, problems);
    }
    return tables;
  }

  private List<Entry> entries(String schema, List<TableId> chosen, Map<TableId, List<String>> kinds)
      throws SQLException {
    Map<TableId, List<MySqlColumn>> columns = MySqlColumn.inSchema(connection, schema);
    Map<String, List<String>> engines =
        Sql.grouped(connection, ENGINES, row -> row.getString(1), row -> row.getString(2), schema);
    Map<String, List<IndexPart>> parts =
        Sql.grouped(
            connection,
            INDEXES,
            row -> row.getString(1),
            row ->
                new IndexPart(
                    row.getString(2),
                    row.getBoolean(3),
                    row.getString(4),
                    row.getBoolean(5),
                    row.getBoolean(6)),
            schema);
    List<Entry> entries = new ArrayList<>();
    for (TableId table : chosen) {
      List<MySqlColumn> own = columns.get(table);
      List<String> engine = engines.get(table.name());
      // One that lacks either was dropped or renamed between these queries.
      if (table.schema().equals(schema) && own != null && engine != null) {
        String kind = Objects.requireNonNull(kinds.get(table)).get(0);
        entries.add(
            new Entry(
                table,
                kind,
                engine.get(0),
                own,
                indexes(parts.getOrDefault(table.name(), List.of()))));
      }
    }
    return entries;
  }

  private static List<Index> indexes(List<IndexPart> parts) {
    return parts.stream()
        .collect(Collectors.groupingBy(IndexPart::index, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(Index::new)
        .toList();
  }

  /**
   * Whether the table has a cascade; empty if it is gone or we may not read it. MariaDB's views of
   * constraints are empty for a user who has only SELECT, so we read the table's definition.
   */
  private Optional<Boolean> inspect(Entry table, Problems problems) throws SQLException {
    String name = database.quote(table.id());
    try {
      if (table.columns().stream().allMatch(MySqlColumn::readable)) {
        if (!cascades.containsKey(table.id())) {
          cascades.put(table.id(), CASCADE.matcher(definition(name)).find());
        }
        return Optional.ofNullable(cascades.get(table.id()));
      }
    } catch (SQLException failure) {
      if (isChanged(failure)) {
        return Optional.empty();
      } else if (isLocked(failure)) {
        return Optional.of(true);
      } else if (!DENIED.contains(failure.getErrorCode())) {
        throw failure;
      }
    }
    TableSelection.refuse(
        problems,
        SourceSettings.TABLES.key(),
        table.id(),
        "the user may not read all of it. Run: GRANT SELECT ON %s TO %s;".formatted(name, account));
    return Optional.empty();
  }

  private String definition(String table) throws SQLException {
    return Sql.one(connection, "SHOW CREATE TABLE " + table, row -> row.getString(2));
  }
}
