package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.apply.drift.OwnColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.type.ValueText;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the cells that have no column into a flat JSON object, under the source's names. It
 * leaves out NULLs, so that a new column changes no row that has no value in it.
 */
public final class RescuedCells {
  /** Many readers of JSON, and some targets, round a larger number. */
  private static final long LARGEST_NUMBER = 1L << 53;

  private static final Set<Kind> INTEGERS = Set.of(Kind.INT16, Kind.INT32, Kind.INT64);

  private final Blueprint blueprint;
  private final List<Integer> indexes;
  private final boolean hasColumn;

  RescuedCells(Blueprint blueprint) {
    this.blueprint = blueprint;
    List<MirrorColumn> cells = blueprint.cells();
    indexes =
        IntStream.range(0, cells.size())
            .filter(i -> blueprint.rescued().contains(cells.get(i).name()))
            .boxed()
            .toList();
    hasColumn = cells.get(cells.size() - 1).name().equals(OwnColumns.RESCUED);
  }

  /**
   * The rows, each with one more cell if the mirror has the column.
   *
   * @param patch whether that is to be merged into an object, where a null removes a member
   */
  List<Row> gather(List<Row> rows, boolean patch) {
    return hasColumn ? rows.stream().map(row -> gather(row, patch)).toList() : rows;
  }

  private Row gather(Row row, boolean patch) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int index : indexes) {
      Object cell = row.cell(index);
      if (cell != Unchanged.CELL && (cell != null || patch)) {
        object.add(
            quoted(blueprint.shape().columns().get(index).name())
                + ":"
                + json(cell, blueprint.cells().get(index).type()));
      }
    }
    @Nullable Object[] cells = new Object[row.size() + 1];
    for (int i = 0; i < row.size(); i++) {
      cells[i] = row.cell(i);
    }
    cells[row.size()] = patch || object.length() > 2 ? object.toString() : null;
    return new Row(cells);
  }

  private static String json(@Nullable Object cell, ColumnType type) {
    if (cell == null || cell instanceof Boolean) {
      return String.valueOf(cell);
    }
    String text = ValueText.of(cell, type);
    boolean integer =
        cell instanceof Number number
            && INTEGERS.contains(type.kind())
            && -LARGEST_NUMBER < number.longValue()
            && number.longValue() < LARGEST_NUMBER;
    return integer ? text : quoted(text);
  }

  /** The text as a JSON string. */
  public static String quoted(String text) {
    StringBuilder json = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      switch (unit) {
        case '"', '\\' -> json.append('\\').append(unit);
        case '\b', '\t', '\n', '\f', '\r' -> json.append('\\').append("btn.fr".charAt(unit - '\b'));
        default -> {
          if (unit < ' ') {
            json.append("\\u").append(HexFormat.of().toHexDigits(unit));
          } else {
            json.append(unit);
          }
        }
      }
    }
    return json.append('"').toString();
  }
}
