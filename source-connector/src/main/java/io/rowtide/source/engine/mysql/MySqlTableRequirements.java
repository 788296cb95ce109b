package io.rowtide.source.engine.mysql;

import io.rowtide.source.catalog.TableRules;
import java.util.ArrayList;
import java.util.List;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record MySqlTableRequirements(String engine, boolean logged)
    implements TableRules.Requirements<MySqlCatalogTable> {
  @Override
  public List<String> faults(MySqlCatalogTable table) {
    List<String> faults = new ArrayList<>();
    if (!table.isView() && !table.storage().equalsIgnoreCase("InnoDB")) {
      faults.add(
          "its engine is %s, which cannot be read without locking out writers. Run: ALTER TABLE %s ENGINE = InnoDB;"
              .formatted(table.storage(), table.quotedName()));
    }
    if (logged && table.kind().equals("SYSTEM VERSIONED")) {
      faults.add("it is system-versioned, and the log mixes its history with its rows.");
    }
    for (MySqlColumn column : table.columns()) {
      if (logged && column.definition().matches("(?s)[^']*(mariadb-5\\.3|5\\.5 binary format).*")) {
        faults.add(
            "its column %s is in a format that the log does not describe. Run: ALTER TABLE %s FORCE;"
                .formatted(column.name(), table.quotedName()));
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
