package io.rowtide.sink.store.jdbc;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetCatalog;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What makes a table unsafe as a mirror, though its columns may fit. */
final class TableChecks {

  private TableChecks() {}

  /** Takes whether the sink has yet to write to the table. */
  static void check(TargetSession session, TargetTable table, MirrorSchema schema, boolean isNew)
      throws SQLException {
    TargetCatalog catalog = session.catalog();
    Optional<String> repair = catalog.makeTransactional(table.id());
    if (repair.isPresent()) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "%s has no transactions, so its rows cannot commit with the ledger."
              .formatted(table.id()),
          Remedy.of(RemedyStep.targetSql(List.of(repair.get()))));
    }
    refuseCascades(session.sql(), table, catalog.cascades(table.id(), isNew));
    checkWritable(session.sql(), table, schema);
  }

  /** Blocks if that is why some DDL has failed. */
  static void refuseIfTooWide(
      TargetSession session, TableId mirror, TableId source, SQLException failure)
      throws SQLException {
    List<Remedy> remedies = session.dialect().remediesIfTooWide(mirror, failure);
    if (!remedies.isEmpty()) {
      String cause =
          "The mirror %s would be wider than the target allows: %s"
              .formatted(mirror, session.database().describe(failure));
      throw new TableBlockedException(
          new Fault(FaultKind.UNUSABLE_MIRROR, source, cause, remedies));
    }
  }

  /**
   * The sink deletes rows that the source did not, as in a key change, and never sees a cascade.
   */
  private static void refuseCascades(
      SqlStatements sql, TargetTable table, List<TargetCatalog.ForeignKey> keys) {
    if (!keys.isEmpty()) {
      List<String> drops =
          keys.stream()
              .map(
                  key ->
                      "ALTER TABLE %s DROP CONSTRAINT %s"
                          .formatted(sql.quote(key.table()), sql.quote(key.name())))
              .toList();
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          null,
          "The mirror %s has a part in a foreign key with CASCADE, SET NULL or SET DEFAULT, by which writing one table would silently change another."
              .formatted(table.id()),
          Remedy.of(RemedyStep.targetSql(drops)));
    }
  }

  /** Refuses a column of the source's that the server fills. A counter may be a row's key. */
  private static void checkWritable(SqlStatements sql, TargetTable table, MirrorSchema schema) {
    for (MirrorColumn wanted : schema.columns()) {
      TargetTable.Column column = table.columns().get(wanted.name());
      boolean neverSet = wanted.inKey() && !schema.mode().keepsVersions();
      if (column != null
          && (column.traits().contains(TargetTable.Trait.COMPUTED)
              || (column.traits().contains(TargetTable.Trait.COUNTER) && !neverSet))) {
        String name = sql.quote(wanted.name());
        List<String> replace =
            List.of(
                "ALTER TABLE %s DROP COLUMN %s".formatted(sql.quote(table.id()), name),
                sql.addColumn(table.id(), name + " " + wanted.declaration()));
        throw new TableBlockedException(
            FaultKind.UNUSABLE_MIRROR,
            null,
            "The server fills column %s of the mirror %s, so the sink cannot give it the source's values."
                .formatted(wanted.name(), table.id()),
            Remedy.of(RemedyStep.manual("leave it out at the source")),
            Remedy.of(
                RemedyStep.manual("drop any key or index that has it"),
                RemedyStep.targetSql(replace),
                RemedyStep.RESNAPSHOT));
      }
    }
  }
}
