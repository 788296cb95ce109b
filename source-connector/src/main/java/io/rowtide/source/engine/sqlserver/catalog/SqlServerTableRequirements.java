package io.rowtide.source.engine.sqlserver.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;

/** What a table needs for any method to capture it exactly, with the SQL that gives it. */
public record SqlServerTableRequirements(
    SqlServerDatabase database, TableSelection selection, String user) {

  /** The table if it can be captured; else nothing, and the problems say why. */
  Optional<SqlServerTable> check(SqlServerCatalogTable table, Problems problems) {
    Problems found = new Problems();
    Optional<SqlServerTable> checked =
        selection
            .judge(
                table.id(),
                table.names(),
                table.naturalKey(),
                key -> keyFault(table, key),
                faults(table),
                found)
            .flatMap(
                choice ->
                    readable(table.id(), table.columns(), choice, table.rights().unmask(), found)
                        .map(columns -> SqlServerTable.of(table, columns, choice.key())));
    problems.addAll(found);
    return checked;
  }

  private Optional<String> keyFault(SqlServerCatalogTable table, List<String> key) {
    String name = database.quote(table.id());
    if (key.isEmpty()) {
      return selection.keyless(table.id(), name);
    }
    // What the catalog says of a view's NULLs is a guess, so reading it must tell.
    return table
        .nullableAmong(key)
        .filter(column -> !table.listed().isView())
        .map(
            column ->
                "its key column %s allows NULL. Run: ALTER TABLE %s ALTER COLUMN %s %s%s NOT NULL;"
                    .formatted(
                        column.name(),
                        name,
                        database.quote(column.name()),
                        column.type(),
                        column.type().collation().isEmpty()
                            ? ""
                            : " COLLATE " + column.type().collation()));
  }

  private List<String> faults(SqlServerCatalogTable table) {
    if (!table.rights().select()) {
      return List.of(
          "the user may not read all of it. Run: GRANT SELECT ON %s TO %s;"
              .formatted(database.quote(table.id()), database.quote(user)));
    } else if (table.columns().isEmpty()) {
      return List.of("it is a view that no longer works. Define it again.");
    } else if (table.rights().filtered()) {
      return List.of(
          "a security policy filters its rows, so a read may leave some out. Remove the filter, or poll a query that selects what the user may see.");
    }
    return List.of();
  }

  /** The columns that are not excluded, unless one of them cannot be read as it is stored. */
  public Optional<List<SqlServerColumn>> readable(
      TableId table,
      List<SqlServerColumn> all,
      ColumnChoice choice,
      boolean unmasks,
      Problems problems) {
    List<SqlServerColumn> kept =
        all.stream().filter(column -> !choice.excluded().contains(column.name())).toList();
    Problems found = new Problems();
    for (SqlServerColumn column : kept) {
      if (column.encrypted()) {
        refuseColumn(
            found, table, column, "is always encrypted, so the server has only its ciphertext.");
      } else if (column.type().eventType().isEmpty()) {
        refuseColumn(
            found,
            table,
            column,
            "has the type %s, which Rowtide cannot read. Cast it in a query."
                .formatted(column.type()));
      } else if (column.masked() && !unmasks) {
        refuseColumn(
            found,
            table,
            column,
            "is masked for this user. Run: GRANT UNMASK TO %s;".formatted(database.quote(user)));
      }
    }
    problems.addAll(found);
    return found.isEmpty() ? Optional.of(kept) : Optional.empty();
  }

  /** A column's problem, with the remedy that every such problem has. */
  public static void refuseColumn(
      Problems problems, TableId table, SqlServerColumn column, String reason) {
    TableSelection.refuse(
        problems,
        SourceSettings.TABLES.key(),
        table,
        "its column %s %s To leave the column out, name it in %s."
            .formatted(
                column.name(),
                reason,
                Settings.overrideKey(SourceSettings.COLUMNS_EXCLUDE, table)));
  }
}
