package io.rowtide.sink.store;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.settings.IndexColumns;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.type.MappedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives cells the types that the user has chosen, and tells the user when to choose one. */
public final class ColumnMappings {
  /** In the words of PostgreSQL and of SQL Server. */
  private static final Pattern TOO_LONG_TO_INDEX =
      Pattern.compile("index row |" + IndexPlan.PREFIX);

  private final MirrorSchema schema;
  private final List<IndexColumns> indexes;
  private final String entries;
  private final NulledDates nulled;
  private final Map<Integer, MappedType> byCell = new HashMap<>();
  private final int[] dateCells;

  private ColumnMappings(
      MirrorSchema schema, String entries, NulledDates nulled, List<IndexColumns> indexes) {
    this.indexes = indexes;
    this.schema = schema;
    this.entries = entries;
    this.nulled = nulled;
    dateCells =
        IntStream.range(0, nulled.equals(NulledDates.NONE) ? 0 : schema.version().size())
            .filter(this::mayBeNulled)
            .toArray();
  }

  public static ColumnMappings none(MirrorSchema schema) {
    return new ColumnMappings(schema, "", NulledDates.NONE, List.of());
  }

  /** Blocks if the settings name a column that the table lacks. */
  public static ColumnMappings of(MirrorSchema schema, Settings settings) {
    Shape shape = schema.shape();
    ChosenTypes.requireColumns(schema, settings);
    ColumnMappings mappings =
        new ColumnMappings(
            schema,
            ChosenTypes.entries(settings, shape.table()),
            NulledDates.of(settings, shape.table()),
            settings.get(SinkSettings.INDEXES, shape.table()));
    Map<String, MappedType> byName =
        ChosenTypes.of(
            shape,
            settings,
            column ->
                schema.cells().get(shape.columns().indexOf(column)).type().kind() == Kind.BOOLEAN);
    for (int i = 0; i < shape.columns().size(); i++) {
      MappedType mapping = MappedType.of(shape.columns().get(i), byName);
      if (mapping != null) {
        mappings.byCell.put(i, mapping);
      }
    }
    return mappings;
  }

  public MirrorSchema schema() {
    return schema;
  }

  /** The fault of rejected rows, with the setting that cures it if it has no remedy yet. */
  public BadValueException explain(Outcome.Rejected rejected) {
    String message = String.valueOf(rejected.fault().getMessage());
    if (rejected.fault() instanceof UnsupportedValueException unfit) {
      return explain(unfit);
    } else if (!indexes.isEmpty() && TOO_LONG_TO_INDEX.matcher(message).find()) {
      return new BadValueException(message, List.of(withoutIndex(message)));
    }
    return rejected.hasRemedy()
        ? rejected.fault()
        : new BadValueException(
            message,
            List.of(
                Remedy.of(
                    RemedyStep.manual(
                        "change the mirror's column or constraint so that it takes the value")),
                Remedy.when(
                    "If the column's type cannot hold it",
                    ChosenTypes.choose(entries, "<column>", MappedType.TEXT))));
  }

  private BadValueException explain(UnsupportedValueException fault) {
    List<Remedy> remedies = new ArrayList<>();
    String cause = fault.getMessage() + ".";
    for (int i = 0; i < schema.version().size(); i++) {
      MirrorColumn column = schema.cells().get(i);
      if (!column.name().equals(fault.column())) {
        continue;
      } else if (column.type().kind() == Kind.BYTES) {
        cause += " No type of the target holds it.";
        remedies.add(Remedy.of(RemedyStep.manual("change it at the source")));
        continue;
      } else if (fault.isLiteral() && mayBeNulled(i)) {
        remedies.addAll(nulled.remedies());
      }
      remedies.add(
          Remedy.when(
              "To keep it whole",
              ChosenTypes.choose(entries, schema.version().get(i).sourceName(), fault.remedy()),
              RemedyStep.manual("retype the column, if the next message gives SQL for that")));
    }
    remedies.addAll(fault.remedies());
    return new BadValueException(cause, remedies);
  }

  /** The target does not always say which index it is. */
  private Remedy withoutIndex(String message) {
    List<IndexColumns> rest =
        indexes.stream().filter(index -> !message.contains(IndexPlan.PREFIX + index.id())).toList();
    String value = rest.equals(indexes) ? "<the other indexes>" : IndexColumns.format(rest);
    return Remedy.when(
        "To have the sink drop the index that the value is too long for",
        RemedyStep.sinkSetting(SinkSettings.INDEXES, value));
  }

  /** A column that has an entry of its own is left to that. */
  private boolean mayBeNulled(int cell) {
    return NulledDates.concern(schema.cells().get(cell))
        && !MappedType.parse(entries).containsKey(schema.version().get(cell).sourceName());
  }

  /** The row itself, unless one of its columns is mapped. */
  public Row convert(Row row) {
    if (byCell.isEmpty() && dateCells.length == 0) {
      return row;
    }
    @Nullable Object[] cells = new Object[row.size()];
    Arrays.setAll(cells, row::cell);
    for (int index : dateCells) {
      cells[index] = nulled.include(cells[index]) ? null : cells[index];
    }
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
