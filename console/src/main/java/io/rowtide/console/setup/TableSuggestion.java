package io.rowtide.console.setup;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import io.rowtide.source.read.CursorType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table to pick, or one that has been.
 *
 * @param name as a config has it
 * @param cursors the columns that could be its cursor
 */
record TableSuggestion(
    String name, String label, boolean hasKey, List<String> columns, List<String> cursors) {

  /** Those that a source's config chooses, and can read. */
  static List<TableSuggestion> of(ConnectorConfig source) {
    List<Shape> shapes;
    try (SourceInspector inspector =
        new SourceInspector(
            source.capture().orElseThrow().connector(), source.settings(), table -> Map.of())) {
      shapes = inspector.tables(new Problems()).stream().map(InspectedTable::shape).toList();
    }
    Map<String, Integer> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    shapes.forEach(shape -> spellings.merge(shape.table().toString(), 1, Integer::sum));
    return shapes.stream()
        .map(shape -> of(shape, spellings.getOrDefault(shape.table().toString(), 0) > 1))
        .sorted(Comparator.comparing(TableSuggestion::label))
        .toList();
  }

  private static TableSuggestion of(Shape shape, boolean hasNamesake) {
    return new TableSuggestion(
        hasNamesake ? TypedNames.exactly(shape.table()) : TablePattern.naming(shape.table()),
        shape.table().toString(),
        !shape.key().isEmpty(),
        shape.columns().stream().map(Column::name).toList(),
        shape.columns().stream()
            .filter(TableSuggestion::isLikelyCursor)
            .map(Column::name)
            .toList());
  }

  /** A cursor that misses updates is not suggested, though it may be typed. */
  private static boolean isLikelyCursor(Column column) {
    return CursorType.of(column.type()).isPresent()
        && column.name().matches("(?i).*(updat|modif|chang|version).*");
  }
}
