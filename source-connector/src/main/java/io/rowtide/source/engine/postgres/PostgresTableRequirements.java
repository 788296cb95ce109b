package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableRules;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.stream.Stream;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record PostgresTableRequirements(
    Database database, TableSelection selection, String role, PostgresCatalogState state)
    implements TableRules.Requirements<PostgresCatalogTable> {
  @Override
  public List<String> faults(PostgresCatalogTable table) {
    return Stream.of(
            storageFaults(table),
            accessFaults(table),
            exclusionFaults(table),
            inheritanceFaults(table))
        .flatMap(faults -> faults)
        .toList();
  }

  private Stream<String> exclusionFaults(PostgresCatalogTable table) {
    return table.partitions().stream()
        .map(PostgresCatalogTable::id)
        .filter(selection::excludes)
        .map(
            "its partition %s is in tables.exclude, but a table is captured with all its partitions. Take that out."
                ::formatted);
  }

  /**
   * A query of a parent shows its children's rows, which its log, triggers and key do not cover.
   */
  private Stream<String> inheritanceFaults(PostgresCatalogTable table) {
    List<TableId> children = state.children().get(table.relation().oid());
    if (children == null) {
      return Stream.empty();
    }
    return Stream.of(
        "%s%s from it, and its mirror would lack those rows. To mirror it with its children, use query capture with %s set to SELECT * FROM %s, and name its key in %s."
            .formatted(
                children.get(0),
                children.size() == 1
                    ? " inherits"
                    : " and %s more inherit".formatted(children.size() - 1),
                Settings.overrideKey(QuerySettings.QUERY, table.id()),
                database.quote(table.id()),
                Settings.overrideKey(SourceSettings.KEY_COLUMNS, table.id())));
  }

  /** A crash empties an unlogged table, and fires no trigger. */
  private Stream<String> storageFaults(PostgresCatalogTable table) {
    return Stream.concat(Stream.of(table), table.leaves().stream())
        .map(PostgresCatalogTable::relation)
        .filter(
            part ->
                selection.captureKind() != CaptureKind.QUERY
                    && (part.isForeign() || !part.logged()))
        .map(
            part ->
                part.isForeign()
                    ? "%s is a foreign table, whose changes are in another server's log. Capture it there."
                        .formatted(part.id())
                    : "%s is unlogged. Run: ALTER TABLE %s SET LOGGED;"
                        .formatted(part.id(), database.quote(part.id())));
  }

  private Stream<String> accessFaults(PostgresCatalogTable table) {
    Stream.Builder<String> faults = Stream.builder();
    String quotedRole = database.quote(role);
    if (!table.relation().readable()) {
      faults.add(
          "%s may not read it. Run: GRANT USAGE ON SCHEMA %s TO %s; GRANT SELECT ON %s TO %s;"
              .formatted(
                  role,
                  database.quote(table.id().schema()),
                  quotedRole,
                  database.quote(table.id()),
                  quotedRole));
    }
    if (table.relation().filtered()) {
      faults.add(
          "row-level security would hide rows from its snapshot. Run: ALTER ROLE %s BYPASSRLS;"
              .formatted(quotedRole));
    }
    return faults.build();
  }
}
