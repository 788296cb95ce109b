package io.rowtide.source.engine.mysql.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.CatalogIndexes;
import io.rowtide.source.catalog.TableSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record MySqlTableRequirements(MySqlDatabase database, TableSelection selection, String engine) {

  /** What the catalog holds on one table. */
  record Entry(
      TableId id, String kind, String storage, List<MySqlColumn> columns, CatalogIndexes indexes) {
    boolean isView() {
      return kind.equals("VIEW");
    }

    List<String> names() {
      return columns.stream().map(MySqlColumn::name).toList();
    }
  }

  /** The table if it can be captured; else nothing, and the problems say why. */
  Optional<MySqlTable> check(Entry table, Problems problems) {
    return selection
        .judge(
            table.id(),
            table.names(),
            naturalKey(table),
            key -> keyFault(table, key),
            faults(table),
            problems)
        .map(
            choice ->
                MySqlTable.of(
                    table.id(),
                    engine,
                    table.columns(),
                    choice,
                    table.indexes().descending(choice.key())));
  }

  private static List<String> naturalKey(Entry table) {
    return table
        .indexes()
        .uniqueKeys()
        .filter(key -> nullable(table, key).isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private Optional<String> keyFault(Entry table, List<String> key) {
    if (key.isEmpty()) {
      return selection.keyless(table.id(), database.quote(table.id()));
    }
    // What the catalog says of a view's NULLs is a guess, so reading it must tell.
    return nullable(table, key)
        .filter(column -> !table.isView())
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
    if (!table.isView() && !table.storage().equalsIgnoreCase("InnoDB")) {
      faults.add(
          "its engine is %s, which cannot be read without locking out writers. Run: ALTER TABLE %s ENGINE = InnoDB;"
              .formatted(table.storage(), name));
    }
    boolean logged = selection.captureKind() == CaptureKind.LOG;
    if (logged && table.kind().equals("SYSTEM VERSIONED")) {
      faults.add("it is system-versioned, and the log mixes its history with its rows.");
    }
    for (MySqlColumn column : table.columns()) {
      if (logged && column.definition().matches("(?s)[^']*(mariadb-5\\.3|5\\.5 binary format).*")) {
        faults.add(
            "its column %s is in a format that the log does not describe. Run: ALTER TABLE %s FORCE;"
                .formatted(column.name(), name));
      } else if (column.type().eventType(engine).isEmpty()
          || (logged && column.definition().matches("(?s)[^']*COMPRESSED.*"))) {
        faults.add(
            "its column %s has the type %s, which Rowtide cannot read%s. Change that type."
                .formatted(column.name(), column.definition(), logged ? " from the log" : ""));
      }
    }
    return faults;
  }
}
