package io.rowtide.source.catalog;

import static io.rowtide.source.settings.SourceSettings.COLUMNS_EXCLUDE;
import static io.rowtide.source.settings.SourceSettings.TABLES;
import static io.rowtide.source.settings.SourceSettings.TABLES_EXCLUDE;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.offset.OffsetFormat;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the names in a posted config that match nothing, and so would be ignored. */
record SelectionSlips(TableSelection selection, Settings settings, boolean hasQueries) {
  void check(Collection<TableId> tables, Map<TableId, List<String>> columns, Problems problems) {
    List<TableId> existing = selection.withQueries(tables);
    List<TableId> chosen = selection.withQueries(columns.keySet());
    OffsetFormat.checkRoom(columns, problems);
    TransformSlips.check(settings, chosen, emitted(columns), problems);
    for (String name : settings.get(COLUMNS_EXCLUDE)) {
      if (!hasQueries
          && !chosen.isEmpty()
          && columns.values().stream()
              .allMatch(names -> ColumnChoice.find(name, names).isEmpty())) {
        problems.add(
            COLUMNS_EXCLUDE,
            "columns.exclude names '%s', which no captured table has. Correct or remove it."
                .formatted(name));
      }
    }
    selection.reportUnmatched(TABLES, settings.get(TABLES), existing, problems);
    selection.reportUnmatched(
        TABLES_EXCLUDE,
        settings.get(TABLES_EXCLUDE).stream().filter(p -> !p.isGlob()).toList(),
        existing,
        problems);
    if (chosen.isEmpty() && existing.stream().anyMatch(selection::mentions)) {
      problems.add(TABLES_EXCLUDE, "tables.exclude leaves no table to capture. Narrow it.");
    }
    settings
        .overriddenTables()
        .forEach(
            (key, name) -> {
              if (chosen.stream().noneMatch(table -> table.toString().equalsIgnoreCase(name))) {
                problems.add(
                    key,
                    "%s is for %s, which is not a captured table. Correct the name, or remove the setting."
                        .formatted(key, name));
              }
            });
  }

  /** The columns that each table's events may have. */
  private Map<TableId, List<String>> emitted(Map<TableId, List<String>> columns) {
    Map<TableId, List<String>> emitted = new HashMap<>();
    columns.forEach(
        (table, names) -> {
          List<String> kept = new ArrayList<>(names);
          kept.removeAll(
              ColumnChoice.of(settings, table, names, List.of(), new Problems()).excluded());
          if (selection.purpose() == Purpose.QUERY) {
            kept.add(Column.ROW_ID);
          }
          emitted.put(table, kept);
        });
    return emitted;
  }
}
