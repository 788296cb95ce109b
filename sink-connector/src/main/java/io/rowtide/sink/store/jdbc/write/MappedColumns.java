package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.fault.Unfit;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.type.Mapping;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives cells the types that the user has chosen, and tells the user when to choose one. */
public final class MappedColumns {
  private static final Logger log = LoggerFactory.getLogger(MappedColumns.class);

  private final Blueprint blueprint;
  private final String settingKey;
  private final Map<Integer, Mapping> byCell = new HashMap<>();

  public MappedColumns(Blueprint blueprint, Settings settings) {
    this.blueprint = blueprint;
    Shape shape = blueprint.shape();
    settingKey = Settings.overrideKey(COLUMN_TYPES, shape.table());
    Map<String, Mapping> byName = settings.get(COLUMN_TYPES, shape.table());
    for (int i = 0; i < shape.columns().size(); i++) {
      Mapping mapping = Mapping.of(shape.columns().get(i), byName);
      if (mapping != null) {
        byCell.put(i, mapping);
      }
    }
    Set<String> unknown = new TreeSet<>(byName.keySet());
    shape.columns().forEach(column -> unknown.remove(column.name()));
    unknown.removeIf(name -> Objects.requireNonNull(byName.get(name)).coversAll(name));
    if (!unknown.isEmpty()) {
      report(unknown, settings.keyOf(COLUMN_TYPES, shape.table()));
    }
  }

  /** An entry for all tables may be meant for another, unless only its letter case is off. */
  private void report(Set<String> unknown, String key) {
    Shape shape = blueprint.shape();
    List<String> names = shape.columns().stream().map(Column::name).toList();
    if (!key.equals(COLUMN_TYPES.key())
        || names.stream().anyMatch(name -> unknown.stream().anyMatch(name::equalsIgnoreCase))) {
      throw new Blocked(
          "Cannot mirror %s: %s names %s, and the table's columns are %s. Correct or remove the entry, then restart the task; nothing is lost."
              .formatted(shape.table(), key, String.join(", ", unknown), String.join(", ", names)));
    }
    log.warn(
        "{} has no column {}, which {} names. To map one table's columns, use {}.",
        shape.table(),
        String.join(" or ", unknown),
        key,
        settingKey);
  }

  public List<Row> convert(List<Row> rows) {
    return byCell.isEmpty() ? rows : rows.stream().map(this::convert).toList();
  }

  /** The fault, with the setting that cures it. */
  BadValue explain(Unfit fault) {
    for (int i = 0; i < blueprint.version().size(); i++) {
      SchemaColumn column = blueprint.version().get(i);
      boolean isLastResort = blueprint.cells().get(i).type().kind() == Kind.BYTES;
      if (blueprint.cells().get(i).name().equals(fault.column()) && !isLastResort) {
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
              cells[index] =
                  mapping.convert(
                      cell,
                      blueprint.shape().columns().get(index).type(),
                      blueprint.cells().get(index).inKey());
            }
          } catch (BadValue fault) {
            throw fault.in(blueprint.cells().get(index).name());
          }
        });
    return new Row(cells);
  }
}
