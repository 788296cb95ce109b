package io.rowtide.source.catalog;

import static io.rowtide.source.settings.SourceSettings.TABLES;
import static io.rowtide.source.settings.SourceSettings.TABLES_EXCLUDE;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.transform.RuleValidator;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the names in a posted config that match nothing, and so would be ignored. */
record UnmatchedNameCheck(TableSelection selection, Settings settings, boolean hasQueries) {
  void check(Collection<TableId> tables, Map<TableId, List<String>> columns, Problems problems) {
    List<TableId> existing = selection.withQueries(tables);
    List<TableId> chosen = selection.withQueries(columns.keySet());

    RuleValidator rules = new RuleValidator(settings, chosen, withRowIds(columns));
    OffsetFormat.checkRoom(columns, rules::hidesIn, problems);
    rules.checkNames(problems);
    // A query's columns are not known yet.
    if (!hasQueries) {
      rules.checkHiding(problems);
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

  /** Query capture may give a table's events an id as well. */
  private Map<TableId, List<String>> withRowIds(Map<TableId, List<String>> columns) {
    Map<TableId, List<String>> all = new LinkedHashMap<>(columns);
    if (selection.captureKind() == CaptureKind.QUERY) {
      all.replaceAll(
          (table, names) -> Stream.concat(names.stream(), Stream.of(Column.ROW_ID)).toList());
    }
    return all;
  }
}
