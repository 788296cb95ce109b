package io.rowtide.source.mysql.catalog;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record TableRules(MySqlDatabase database, TableSelection selection, String engine) {

  /** An index; it is partial if it has an expression. */
  record Index(boolean unique, boolean partial, List<String> columns) {}

  /** What the catalog holds on one table. Its primary key is first among its indexes. */
  record Entry(
      TableId id, String kind, String storage, List<MySqlColumn> columns, List<Index> indexes) {}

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

  private static List<String> naturalKey(Entry table) {
    return table.indexes().stream()
        .filter(index -> index.unique() && !index.partial())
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
