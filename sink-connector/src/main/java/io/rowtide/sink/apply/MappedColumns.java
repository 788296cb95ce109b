package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.drift.Blueprint;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.stage.BadValue;
import io.rowtide.sink.stage.Unfit;
import io.rowtide.sink.type.Mapping;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives cells the types that the user has chosen, and tells the user when to choose one. */
final class MappedColumns {
  private final Blueprint blueprint;
  private final String settingKey;
  private final Map<Integer, Mapping> byCell = new HashMap<>();

  MappedColumns(Blueprint blueprint, Settings settings) {
    this.blueprint = blueprint;
    Shape shape = blueprint.shape();
    settingKey = Settings.overrideKey(COLUMN_TYPES, shape.table());
    Map<String, Mapping> byName = settings.get(COLUMN_TYPES, shape.table());
    for (int i = 0; i < shape.columns().size(); i++) {
      Mapping mapping = byName.get(shape.columns().get(i).name());
      if (mapping != null) {
        byCell.put(i, mapping);
      }
    }
  }

  List<Row> convert(List<Row> rows) {
    return byCell.isEmpty() ? rows : rows.stream().map(this::convert).toList();
  }

  /** The fault, with the setting that cures it. */
  BadValue explain(Unfit fault) {
    for (int i = 0; i < blueprint.version().size(); i++) {
      SchemaColumn column = blueprint.version().get(i);
      boolean isLastResort = blueprint.columns().get(i).type().kind() == Kind.BYTES;
      if (column.mirrorName().equals(fault.column()) && !isLastResort) {
        return new BadValue(
            "%s. To keep it whole, add %s:%s to %s. The next message will have the SQL that retypes the column."
                .formatted(fault.getMessage(), column.sourceName(), fault.remedy(), settingKey));
      }
    }
    return new BadValue(
        fault.getMessage() + ". No type of the target holds it: change it at the source.");
  }

  /** For a value that the server refused. */
  String advice() {
    return "Change the mirror's column or constraint so that it takes the value, or map the column to text with %s."
        .formatted(settingKey);
  }

  private Row convert(Row row) {
    @Nullable Object[] cells = new Object[row.size()];
    Arrays.setAll(cells, row::cell);
    byCell.forEach(
        (index, mapping) -> {
          Object cell = cells[index];
          try {
            if (cell != null && cell != Unchanged.CELL) {
              cells[index] = mapping.convert(cell, blueprint.shape().columns().get(index).type());
            }
          } catch (BadValue fault) {
            throw fault.in(blueprint.columns().get(index).name());
          }
        });
    return new Row(cells);
  }
}
