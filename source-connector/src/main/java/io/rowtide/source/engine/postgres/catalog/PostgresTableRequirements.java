package io.rowtide.source.engine.postgres.catalog;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.PostgresCatalogTable.Attribute;
import io.rowtide.source.engine.postgres.catalog.PostgresCatalogTable.Index;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a table needs for its capture to be exact and harmless, with the SQL that gives it. */
record PostgresTableRequirements(PostgresDatabase database, TableSelection selection, String role) {
  /** What a capture method needs besides. */
  interface More {
    Optional<String> keyFault(PostgresCatalogTable table, List<String> key);
  }

  static PostgresTableRequirements of(
      PostgresDatabase database, TableSelection selection, Connection connection)
      throws SQLException {
    return new PostgresTableRequirements(
        database, selection, Sql.one(connection, "SELECT current_user", row -> row.getString(1)));
  }

  /** The chosen tables that can be captured. The problems say why the others cannot. */
  Map<PostgresCatalogTable, ColumnChoice> check(
      PostgresCatalogState survey, More more, Problems problems) {
    Map<PostgresCatalogTable, ColumnChoice> sound = new LinkedHashMap<>();
    for (PostgresCatalogTable table : survey.chosen()) {
      selection
          .judge(
              table.id(),
              table.columns().stream().map(Attribute::name).toList(),
              naturalKey(table),
              key -> keyFault(table, key).or(() -> more.keyFault(table, key)),
              Stream.of(
                      storageFaults(table),
                      accessFaults(table),
                      exclusionFaults(table),
                      inheritanceFaults(table, survey))
                  .flatMap(faults -> faults)
                  .toList(),
              problems)
          .ifPresent(choice -> sound.put(table, choice));
    }
    Set<TableId> clashing =
        selection.check(
            survey.ids(), sound.keySet().stream().map(PostgresCatalogTable::id).toList(), problems);
    sound.keySet().removeIf(table -> clashing.contains(table.id()));
    return sound;
  }

  /** What only validation reports. With no index on the key, each chunk sorts the whole table. */
  void checkNames(
      PostgresCatalogState survey,
      Map<PostgresCatalogTable, ColumnChoice> sound,
      Problems problems) {
    sound.forEach(
        (table, choice) -> {
          List<String> key = choice.key();
          if (!key.isEmpty() && table.isLarge() && !table.isIndexed(key.get(0))) {
            selection.refuseUnindexed(
                problems,
                table.id(),
                "CREATE UNIQUE INDEX CONCURRENTLY ON %s (%s)"
                    .formatted(database.quote(table.id()), quoted(key)));
          }
        });
    Map<TableId, List<String>> columns = new LinkedHashMap<>();
    survey
        .chosen()
        .forEach(
            table ->
                columns.put(table.id(), table.columns().stream().map(Attribute::name).toList()));
    selection.checkNames(survey.ids(), columns, problems);
  }

  private static List<String> naturalKey(PostgresCatalogTable table) {
    return table.indexes().stream()
        .filter(index -> index.unique() && (index.immediate() || index.primary()))
        .map(Index::columns)
        .filter(columns -> table.columns(columns).allMatch(Attribute::notNull))
        .findFirst()
        .orElse(List.of());
  }

  /** The catalog does not say which of a view's columns can be NULL, so reading it must. */
  private Optional<String> keyFault(PostgresCatalogTable table, List<String> key) {
    String name = database.quote(table.id());
    if (key.isEmpty()) {
      return selection.keyless(table.id(), name);
    }
    return table
        .columns(key)
        .filter(column -> !column.notNull() && !table.relation().isView())
        .findFirst()
        .map(
            column ->
                "its key column %s allows NULL. Run: ALTER TABLE %s ALTER %s SET NOT NULL;"
                    .formatted(column.name(), name, database.quote(column.name())));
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
  private Stream<String> inheritanceFaults(
      PostgresCatalogTable table, PostgresCatalogState survey) {
    List<TableId> children = survey.children().get(table.relation().oid());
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

  String quoted(List<String> columns) {
    return columns.stream().map(database::quote).collect(joining(", "));
  }
}
