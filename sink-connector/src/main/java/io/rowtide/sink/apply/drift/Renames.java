package io.rowtide.sink.apply.drift;

import static java.util.stream.Collectors.toSet;

import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.TargetTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Columns that look renamed: one went, and another of its type came in its place. */
record Renames(Map<String, String> newNames) {

  static Renames guess(List<SchemaColumn> last, List<SchemaColumn> now, Difference difference) {
    Map<String, String> newNames = new LinkedHashMap<>();
    for (int i = 0; i < Math.min(last.size(), now.size()); i++) {
      SchemaColumn went = last.get(i);
      SchemaColumn came = now.get(i);
      if (went.sourceType().equals(came.sourceType())
          && difference.removed().contains(went.mirrorName())
          && difference.added().stream()
              .anyMatch(added -> added.name().equals(came.mirrorName()))) {
        newNames.put(went.mirrorName(), came.mirrorName());
      }
    }
    return new Renames(newNames);
  }

  /** The table as it would be after them. */
  TargetTable applyTo(TargetTable table) {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    table.columns().forEach((name, column) -> columns.put(newName(name), column));
    return new TargetTable(table.id(), columns, table.keys().stream().map(this::applyTo).toList());
  }

  private TargetTable.Key applyTo(TargetTable.Key key) {
    return new TargetTable.Key(
        key.name(), key.columns().stream().map(this::newName).collect(toSet()), key.primary());
  }

  private String newName(String name) {
    return newNames.getOrDefault(name, name);
  }
}
