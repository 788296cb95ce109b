package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.CaptureEligibility;
import io.rowtide.source.catalog.CaptureKind;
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
  public List<String> faults(PostgresCatalogTable table) {
    List<String> faults = new ArrayList<>();
    if (selection.captureKind() != CaptureKind.QUERY) {
      checkStorage(table.relation(), faults);
      table.leaves().forEach(leaf -> checkStorage(leaf.relation(), faults));
    }
    checkAccess(table.relation(), faults);
    for (PostgresCatalogTable partition : table.partitions()) {
      if (selection.excludes(partition.id())) {
        faults.add(
            "its partition %s is in tables.exclude, but a table is captured with all its partitions. Take that out."
                .formatted(partition.id()));
      }
    }
    List<TableId> children = state.children().get(table.relation().oid());
    if (children != null) {
      faults.add(inheritanceFault(table.id(), children));
    }
    return faults;
  }

  /** A crash empties an unlogged table, and fires no trigger. */
  private void checkStorage(Relation part, List<String> faults) {
    if (part.isForeign()) {
      faults.add(
          "%s is a foreign table, whose changes are in another server's log. Capture it there."
              .formatted(part.id()));
    } else if (!part.logged()) {
      faults.add(
          "%s is unlogged. Run: ALTER TABLE %s SET LOGGED;"
              .formatted(part.id(), database.quote(part.id())));
    }
  }

  private void checkAccess(Relation table, List<String> faults) {
    String quotedRole = database.quote(role);
    if (!table.readable()) {
      String schema = database.quote(table.id().schema());
      faults.add(
          "%s may not read it. Run: GRANT USAGE ON SCHEMA %s TO %s; GRANT SELECT ON %s TO %s;"
              .formatted(role, schema, quotedRole, database.quote(table.id()), quotedRole));
    }
    if (table.filtered()) {
      faults.add(
          "row-level security would hide rows from its snapshot. Run: ALTER ROLE %s BYPASSRLS;"
              .formatted(quotedRole));
    }
  }

  /**
   * A query of a parent shows its children's rows, which its log, triggers and key do not cover.
   */
  private String inheritanceFault(TableId table, List<TableId> children) {
    return "%s%s from it, and its mirror would lack those rows. To mirror it with its children, use query capture with %s set to SELECT * FROM %s, and name its key in %s."
        .formatted(
            children.get(0),
            children.size() == 1
                ? " inherits"
                : " and %s more inherit".formatted(children.size() - 1),
            Settings.overrideKey(QuerySettings.QUERY, table),
            database.quote(table),
            Settings.overrideKey(SourceSettings.KEY_COLUMNS, table));
  }
}
