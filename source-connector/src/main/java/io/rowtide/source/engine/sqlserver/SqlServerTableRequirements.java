package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;

/** What a table needs for any method to capture it exactly, with the SQL that gives it. */
public record SqlServerTableRequirements(Database database, String user)
    implements CaptureEligibility.Requirements<SqlServerCatalogTable> {
  @Override
  public List<TableRefusal> faults(SqlServerCatalogTable table) {
    if (!table.rights().select()) {
      return List.of(
          TableRefusal.mendedBy(
              "the user may not read all of it.",
              "GRANT SELECT ON %s TO %s"
                  .formatted(database.quote(table.id()), database.quote(user))));
    } else if (table.columns().isEmpty()) {
      return List.of(TableRefusal.manual("it is a view that no longer works.", "define it again"));
    } else if (table.rights().filters() > 0) {
      return List.of(
          TableRefusal.manual(
              "a security policy filters its rows, so a read may leave some out.",
              "remove the filter, or poll a query that selects what the user may see"));
    }
    return List.of();
  }

  @Override
  public boolean checkColumns(SqlServerCatalogTable table, ColumnChoice choice, Problems problems) {
    return areReadable(
        table.id(), choice.keptOf(table.columns()), table.rights().unmask(), problems);
  }

  /** Whether each column can be read as it is stored. The problems name any other. */
  boolean areReadable(
      TableId table, List<SqlServerColumn> kept, boolean unmasks, Problems problems) {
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
            "has the type %s, which Rowtide cannot read.".formatted(column.type()),
            Remedy.of(RemedyStep.manual("cast it in a query")));
      } else if (column.masked() && !unmasks) {
        refuseColumn(
            found,
            table,
            column,
            "is masked for this user.",
            Remedy.of(RemedyStep.sourceSql(List.of("GRANT UNMASK TO " + database.quote(user)))));
      }
    }
    problems.addAll(found);
    return found.isEmpty();
  }

  /** A column's problem, with the remedy that every such problem has. */
  public static void refuseColumn(
      Problems problems, TableId table, SqlServerColumn column, String reason, Remedy... remedies) {
    TableRefusal.of("its column %s %s".formatted(column.name(), reason), remedies)
        .or(ColumnChoice.leavingOut(column.name()))
        .addTo(problems, SourceSettings.TABLES.key(), table);
  }
}
