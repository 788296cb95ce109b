package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Relation;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record PostgresTableRequirements(
    Database database, TableSelection selection, String role, PostgresCatalogState state)
    implements CaptureEligibility.Requirements<PostgresCatalogTable> {
  @Override
  public List<TableRefusal> faults(PostgresCatalogTable table) {
    List<TableRefusal> faults = new ArrayList<>();
    if (selection.captureKind() != CaptureKind.QUERY) {
      checkStorage(table.relation(), faults);
      table.leaves().forEach(leaf -> checkStorage(leaf.relation(), faults));
    }
    checkAccess(table.relation(), faults);
    for (PostgresCatalogTable partition : table.partitions()) {
      if (selection.excludes(partition.id())) {
        faults.add(
            TableRefusal.manual(
                "its partition %s is excluded, but a table is captured with all its partitions."
                    .formatted(partition.id()),
                "stop excluding the partition"));
      }
    }
    List<TableId> children = state.children().get(table.relation().oid());
    if (children != null) {
      faults.add(inheritanceFault(table.id(), children));
    }
    return faults;
  }

  /** A crash empties an unlogged table, and fires no trigger. */
  private void checkStorage(Relation part, List<TableRefusal> faults) {
    if (part.isForeign()) {
      faults.add(
          TableRefusal.manual(
              "%s is a foreign table, whose changes are in another server's log."
                  .formatted(part.id()),
              "capture it there"));
    } else if (!part.logged()) {
      faults.add(
          TableRefusal.mendedBy(
              "%s is unlogged.".formatted(part.id()),
              "ALTER TABLE %s SET LOGGED".formatted(database.quote(part.id()))));
    }
  }

  private void checkAccess(Relation table, List<TableRefusal> faults) {
    String quotedRole = database.quote(role);
    if (!table.readable()) {
      String schema = database.quote(table.id().schema());
      faults.add(
          TableRefusal.mendedBy(
              "%s may not read it.".formatted(role),
              "GRANT USAGE ON SCHEMA %s TO %s".formatted(schema, quotedRole),
              "GRANT SELECT ON %s TO %s".formatted(database.quote(table.id()), quotedRole)));
    }
    if (table.filtered()) {
      faults.add(
          TableRefusal.mendedBy(
              "row-level security would hide rows from its snapshot.",
              "ALTER ROLE %s BYPASSRLS".formatted(quotedRole)));
    }
  }

  /**
   * A query of a parent shows its children's rows, which its log, triggers and key do not cover.
   */
  private TableRefusal inheritanceFault(TableId table, List<TableId> children) {
    return TableRefusal.of(
        "%s%s from it, and its mirror would lack those rows."
            .formatted(
                children.get(0),
                children.size() == 1
                    ? " inherits"
                    : " and %s more inherit".formatted(children.size() - 1)),
        Remedy.when(
            "To mirror it with its children",
            RemedyStep.manual("use query capture"),
            RemedyStep.sourceSetting(QuerySettings.QUERY, "SELECT * FROM " + database.quote(table)),
            RemedyStep.sourceSetting(SourceSettings.KEY_COLUMNS, "<its key>")));
  }
}
