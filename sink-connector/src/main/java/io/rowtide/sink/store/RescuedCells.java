package io.rowtide.sink.store;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.type.MirrorCellText;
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

  private final MirrorSchema schema;
  private final List<Integer> indexes;

  public RescuedCells(MirrorSchema schema) {
    this.schema = schema;
    List<MirrorColumn> cells = schema.cells();
    indexes =
        IntStream.range(0, cells.size())
            .filter(i -> schema.rescued().contains(cells.get(i).name()))
            .boxed()
            .toList();
  }

  /**
   * A row's cell of {@code _rescued}.
   *
   * @param patch whether that is to be merged into an object, where a null removes a member
   */
  public @Nullable String gather(Row row, boolean patch) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int index : indexes) {
      Object cell = row.cell(index);
      if (cell != Unchanged.CELL && (cell != null || patch)) {
        object.add(
            quoted(schema.shape().columns().get(index).name())
                + ":"
                + json(cell, schema.cells().get(index).type()));
      }
    }
    return patch || object.length() > 2 ? object.toString() : null;
  }

  private static String json(@Nullable Object cell, ColumnType type) {
    if (cell == null || cell instanceof Boolean) {
      return String.valueOf(cell);
    }
    String text = MirrorCellText.of(cell, type);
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
