package io.rowtide.source.mysql.catalog;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record TableRules(MySqlDatabase database, TableSelection selection, String engine) {

  /** An index's column, or with no name, its expression. */
  record IndexPart(
      String index, boolean unique, String column, boolean prefix, boolean descending) {}

  record Index(List<IndexPart> parts) {
    List<String> columns() {
      return parts.stream().map(IndexPart::column).toList();
    }

    boolean identifiesRows() {
      return parts.get(0).unique() && !columns().contains("");
    }

    /** Whether rows can be read from it in the order of a key, or of the key's first columns. */
    boolean orders(List<String> key) {
      return IntStream.range(0, Math.min(key.size(), parts.size()))
          .allMatch(i -> parts.get(i).column().equals(key.get(i)) && !parts.get(i).prefix());
    }
  }

  /** What the catalog holds on one table. Its primary key is first among its indexes. */
  record Entry(
      TableId id, String kind, String storage, List<MySqlColumn> columns, List<Index> indexes) {
    /** The columns of a key that its index holds in descending order. */
    List<String> descending(List<String> key) {
      return indexes.stream()
          .filter(index -> index.orders(key))
          .limit(1)
          .flatMap(index -> index.parts().stream())
          .filter(IndexPart::descending)
          .map(IndexPart::column)
          .toList();
    }
  }

  /** The table's shape if it can be captured; else nothing, and the problems say why. */
  Optional<Shape> check(Entry table, Problems problems) {
    List<String> names = table.columns().stream().map(MySqlColumn::name).toList();
    Optional<List<String>> declared = selection.declaredKey(table.id(), names, problems);
    if (declared.isEmpty()) {
      return Optional.empty();
    }
    boolean byUser = !declared.get().isEmpty();
    List<String> key = byUser ? declared.get() : naturalKey(table);
    Optional<String> keyFault = keyFault(table, key);
    String keySetting = byUser ? selection.keySetting(table.id()) : SourceSettings.TABLES.key();
    keyFault.ifPresent(fault -> TableSelection.refuse(problems, keySetting, table.id(), fault));
    List<String> others = faults(table);
    others.forEach(
        fault -> TableSelection.refuse(problems, SourceSettings.TABLES.key(), table.id(), fault));
    if (keyFault.isPresent() || !others.isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns =
        table.columns().stream()
            .map(c -> new Column(c.name(), c.type().eventType(engine).orElseThrow()))
            .toList();
    return Optional.of(Shape.keyedBy(table.id(), columns, key));
  }

  /** With no index in the key's order, each chunk of a snapshot sorts the whole table. */
  void checkSpeed(Entry table, Connection connection, Problems problems) throws SQLException {
    List<String> key = check(table, new Problems()).map(Shape::keyNames).orElse(List.of());
    if (key.isEmpty() || table.indexes().stream().anyMatch(index -> index.orders(key))) {
      return;
    }
    String name = database.quote(table.id());
    String beyond =
        "SELECT 1 FROM %s LIMIT %s, 1".formatted(name, TableSelection.MOST_UNINDEXED_ROWS);
    if (!Sql.list(connection, beyond, row -> true).isEmpty()) {
      selection.refuseUnindexed(
          problems,
          table.id(),
          "CREATE INDEX rowtide_key ON %s (%s)"
              .formatted(name, key.stream().map(database::quote).collect(joining(", "))));
    }
  }

  private static List<String> naturalKey(Entry table) {
    return table.indexes().stream()
        .filter(Index::identifiesRows)
        .map(Index::columns)
        .filter(key -> nullable(table, key).isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private Optional<String> keyFault(Entry table, List<String> key) {
    if (key.isEmpty()) {
      return Optional.of(TableSelection.keyless(table.id(), database.quote(table.id())));
    }
    return nullable(table, key)
        .map(
            column ->
                "its key column %s allows NULL. Run: ALTER TABLE %s MODIFY %s %s NOT NULL;"
                    .formatted(
                        column.name(),
                        database.quote(table.id()),
                        database.quote(column.name()),
                        column.definition()));
  }

  private static Optional<MySqlColumn> nullable(Entry table, List<String> key) {
    return table.columns().stream().filter(c -> c.nullable() && key.contains(c.name())).findFirst();
  }

  private List<String> faults(Entry table) {
    String name = database.quote(table.id());
    List<String> faults = new ArrayList<>();
    if (!table.storage().equalsIgnoreCase("InnoDB")) {
      faults.add(
          "its engine is %s, which cannot be read without locking out writers. Run: ALTER TABLE %s ENGINE = InnoDB;"
              .formatted(table.storage(), name));
    }
    if (table.kind().equals("SYSTEM VERSIONED")) {
      faults.add("it is system-versioned, and the log mixes its history with its rows.");
    }
    for (MySqlColumn column : table.columns()) {
      if (column.definition().matches("(?s)[^']*(mariadb-5\\.3|5\\.5 binary format).*")) {
        faults.add(
            "its column %s is in a format that the log does not describe. Run: ALTER TABLE %s FORCE;"
                .formatted(column.name(), name));
      } else if (column.type().eventType(engine).isEmpty()
          || column.definition().matches("(?s)[^']*COMPRESSED.*")) {
        faults.add(
            "its column %s has the type %s, which Rowtide cannot read from the log. Change that type."
                .formatted(column.name(), column.definition()));
      }
    }
    return faults;
  }
}
