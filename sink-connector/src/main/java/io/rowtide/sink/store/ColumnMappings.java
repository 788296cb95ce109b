package io.rowtide.sink.store;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.type.MappedType;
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
public final class ColumnMappings {
  private static final Logger log = LoggerFactory.getLogger(ColumnMappings.class);

  private final MirrorSchema schema;
  private final String settingKey;
  private final Map<Integer, MappedType> byCell = new HashMap<>();

  private ColumnMappings(MirrorSchema schema) {
    this.schema = schema;
    settingKey = Settings.overrideKey(COLUMN_TYPES, schema.shape().table());
  }

  public static ColumnMappings none(MirrorSchema schema) {
    return new ColumnMappings(schema);
  }

  /** Blocks if the settings name a column that the table lacks. */
  public static ColumnMappings of(MirrorSchema schema, Settings settings) {
    ColumnMappings mappings = new ColumnMappings(schema);
    Shape shape = schema.shape();
    Map<String, MappedType> byName = settings.get(COLUMN_TYPES, shape.table());
    for (int i = 0; i < shape.columns().size(); i++) {
      MappedType mapping = MappedType.of(shape.columns().get(i), byName);
      if (mapping != null) {
        mappings.byCell.put(i, mapping);
      }
    }
    Set<String> unknown = new TreeSet<>(byName.keySet());
    shape.columns().forEach(column -> unknown.remove(column.name()));
    unknown.removeIf(name -> Objects.requireNonNull(byName.get(name)).coversAll(name));
    if (!unknown.isEmpty()) {
      mappings.report(unknown, settings.keyOf(COLUMN_TYPES, shape.table()));
    }
    return mappings;
  }

  public MirrorSchema schema() {
    return schema;
  }

  /** An entry for all tables may be meant for another, unless only its letter case is off. */
  private void report(Set<String> unknown, String key) {
    Shape shape = schema.shape();
    List<String> names = shape.columns().stream().map(Column::name).toList();
    if (!key.equals(COLUMN_TYPES.key())
        || names.stream().anyMatch(name -> unknown.stream().anyMatch(name::equalsIgnoreCase))) {
      throw new TableBlockedException(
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

  /** The fault of rejected rows, with the setting that cures it if it has no remedy yet. */
  public BadValueException explain(Outcome.Rejected rejected) {
    if (rejected.fault() instanceof UnsupportedValueException unfit) {
      return explain(unfit);
    }
    return rejected.hasRemedy()
        ? rejected.fault()
        : new BadValueException(
            "%s Change the mirror's column or constraint so that it takes the value, or map the column to text with %s."
                .formatted(rejected.fault().getMessage(), settingKey));
  }

  private BadValueException explain(UnsupportedValueException fault) {
    for (int i = 0; i < schema.version().size(); i++) {
      SchemaColumn column = schema.version().get(i);
      boolean isLastResort = schema.cells().get(i).type().kind() == Kind.BYTES;
      if (schema.cells().get(i).name().equals(fault.column()) && !isLastResort) {
        return new BadValueException(
            "%s. To keep it whole, add %s:%s to %s. The next message will have the SQL that retypes the column."
                .formatted(fault.getMessage(), column.sourceName(), fault.remedy(), settingKey));
      }
    }
    return new BadValueException(
        fault.getMessage() + ". No type of the target holds it: change it at the source.");
  }

  /** The row itself, unless one of its columns is mapped. */
  public Row convert(Row row) {
    if (byCell.isEmpty()) {
      return row;
    }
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
                      schema.shape().columns().get(index).type(),
                      schema.cells().get(index).inKey());
            }
          } catch (BadValueException fault) {
            throw fault.in(schema.cells().get(index).name());
          }
        });
    return new Row(cells);
  }
}
