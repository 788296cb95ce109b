package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.catalog.CatalogIndexes;
import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.TableRefusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the catalog holds on one table or view.
 *
 * @param kind its {@code TABLE_TYPE}
 * @param storage its storage engine
 */
record MySqlCatalogTable(
    Connection control,
    TableId id,
    String quotedName,
    String kind,
    String storage,
    List<MySqlColumn> columns,
    CatalogIndexes indexes)
    implements CatalogTable {
  private static final Pattern OLD_FORMAT =
      Pattern.compile("(?s)[^']*(mariadb-5\\.3|5\\.5 binary format).*");
  private static final Pattern COMPRESSED = Pattern.compile("(?s)[^']*COMPRESSED.*");

  @Override
  public boolean isView() {
    return kind.equals("VIEW");
  }

  @Override
  public Stream<List<String>> uniqueKeys() {
    return indexes.uniqueKeys();
  }

  @Override
  public boolean isIndexed(List<String> names) {
    return indexes.order(names);
  }

  /** The catalog's count of rows can be far out. */
  @Override
  public boolean isLarge() throws SQLException {
    String beyond = "SELECT 1 FROM %s LIMIT %s, 1".formatted(quotedName, MOST_UNINDEXED_ROWS);
    return !isView() && Sql.exists(control, beyond);
  }

  /** InnoDB ends every index with the primary key. */
  @Override
  public String createCursorIndex(Database database, List<String> names) {
    return CatalogTable.super.createCursorIndex(database, names.subList(0, 1));
  }

  /** What it lacks for its capture to be exact and harmless, with the SQL that gives it. */
  List<TableRefusal> faults(String engine, boolean logged) {
    List<TableRefusal> faults = new ArrayList<>();
    if (!isView() && !storage.equalsIgnoreCase("InnoDB")) {
      faults.add(
          TableRefusal.mendedBy(
              "its engine is %s, which cannot be read without locking out writers."
                  .formatted(storage),
              "ALTER TABLE %s ENGINE = InnoDB".formatted(quotedName)));
    }
    if (logged && kind.equals("SYSTEM VERSIONED")) {
      faults.add(
          TableRefusal.of("it is system-versioned, and the log mixes its history with its rows."));
    }
    for (MySqlColumn column : columns) {
      if (logged && OLD_FORMAT.matcher(column.definition()).matches()) {
        faults.add(
            TableRefusal.mendedBy(
                "its column %s is in a format that the log does not describe."
                    .formatted(column.name()),
                "ALTER TABLE %s FORCE".formatted(quotedName)));
      } else if (column.type().eventType(engine).isEmpty()
          || (logged && COMPRESSED.matcher(column.definition()).matches())) {
        faults.add(
            TableRefusal.manual(
                "its column %s has the type %s, which Rowtide cannot read%s."
                    .formatted(column.name(), column.definition(), logged ? " from the log" : ""),
                "change that type"));
      }
    }
    return faults;
  }
}
