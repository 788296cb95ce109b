package io.rowtide.cluster.preview;

import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Problems;
import io.rowtide.sink.settings.IndexColumns;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import java.util.ArrayList;
import java.util.List;

/** An index for all tables passes over those that lack its columns, so a slip in it builds none. */
final class IndexAdvice {
  private IndexAdvice() {}

  /** The pair must be valid, and each of its tables free of problems. */
  static List<String> on(ConnectorPair pair) {
    List<IndexColumns> unmatched =
        new ArrayList<>(
            IndexColumns.parse(
                pair.sink().settings().getOrDefault(SinkSettings.INDEXES.key(), "")));
    if (unmatched.isEmpty()) {
      return List.of();
    }
    try (SourceInspector source = pair.inspectSource()) {
      for (InspectedTable table : source.tables(new Problems())) {
        Shape shape = new LocalTransforms(pair, table, table.eventShape()).shape();
        unmatched.removeIf(index -> index.names().stream().allMatch(name -> has(shape, name)));
      }
    }
    return unmatched.stream()
        .map(
            "No table has the columns of the index %s, so none gets it. Check its spelling."
                ::formatted)
        .toList();
  }

  /** The sink's own columns begin with an underscore. */
  private static boolean has(Shape shape, String name) {
    return name.startsWith("_")
        || shape.columns().stream().map(Column::name).anyMatch(name::equalsIgnoreCase);
  }
}
