package io.rowtide.smt.event;

import io.rowtide.core.change.Row;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Debezium puts in an old row for a NOT NULL column that the log left out. */
final class DebeziumFallbackValues {
  /** A blank, an empty document, and the zero of each time that travels as text. */
  private static final Pattern TEXT =
      Pattern.compile("|\\{}|(1970-01-01T)?00:00(:00(\\.0+)?)?Z|P[0YMDTHS.]+");

  private DebeziumFallbackValues() {}

  /** The row with NULL for each cell outside the key that could be a filler. */
  static Row asNulls(Row row, InputTable table) {
    @Nullable Object[] cells = new Object[row.size()];
    for (InputColumn column : table.columns()) {
      Object cell = row.cell(column.index());
      cells[column.index()] = !column.inKey() && isFiller(cell) ? null : cell;
    }
    return new Row(cells);
  }

  private static boolean isFiller(@Nullable Object cell) {
    return (cell instanceof Number number && number.doubleValue() == 0)
        || (cell instanceof String text && TEXT.matcher(text).matches())
        || (cell instanceof byte[] bytes && bytes.length == 0)
        || (cell instanceof List<?> elements && elements.isEmpty())
        || (cell instanceof Boolean truth && !truth);
  }
}
