package io.rowtide.sink.type;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceTypeQuirk;
import io.rowtide.sink.fault.BadValueException;
import java.util.List;

/**
 * A cell as a mirror stores it in a text column: its {@link CellText}, but with times, floats and
 * arrays written as SQL writes them. Mirrors hold these texts, so they must never change.
 */
public final class MirrorCellText {
  private MirrorCellText() {}

  public static String of(Object cell, ColumnType type) {
    if (cell instanceof Literal literal) {
      return literal.text();
    }
    return switch (type.kind()) {
      case FLOAT32, FLOAT64 -> cell.toString();
      case DATE -> CellText.sqlDate((Integer) cell);
      case TIME -> padded(CellText.clock((Long) cell), type);
      case TIMESTAMP -> padded(CellText.sqlTimestamp((Long) cell), type);
      case NANO_TIME, NANO_TIMESTAMP -> FineTimes.text(cell, type);
      case ZONED_TIMESTAMP ->
          type.has(SourceTypeQuirk.PADS_TIMES)
              ? padded(CellText.sqlTimestamp(ExactTimes.instant((String) cell)), type)
              : (String) cell;
      case ARRAY -> CellText.array((List<?>) cell, item -> element(item, type.requireElement()));
      default -> CellText.of(cell, type);
    };
  }

  /** The same, for a column that holds only valid Unicode. */
  public static String unicode(Object cell, ColumnType type) {
    return requireUnicode(of(cell, type));
  }

  /**
   * Returns the text, unless encoding it would put a question mark for half of a surrogate pair.
   */
  public static String requireUnicode(String text) {
    if (!CellText.isUnicode(text)) {
      throw new BadValueException(
          "holds text that is not valid Unicode. Correct it at the source.");
    }
    return text;
  }

  /** So that a column's values have the form of its literals. */
  private static String padded(String time, ColumnType type) {
    int point = time.indexOf('.');
    int missing = type.fractionDigits() - (point < 0 ? 0 : time.length() - point - 1);
    return missing > 0 && type.has(SourceTypeQuirk.PADS_TIMES)
        ? time + (point < 0 ? "." : "") + "0".repeat(missing)
        : time;
  }

  /** In quotes only where it must be, as in the literal of a nested array. */
  private static String element(Object item, ColumnType type) {
    String text = of(item, type);
    boolean plain =
        !text.isEmpty()
            && !text.equalsIgnoreCase("NULL")
            && text.chars().allMatch(unit -> "{},\"\\ \t\n\r\f\u000b".indexOf(unit) < 0);
    return plain || type.kind() == Kind.ARRAY ? text : CellText.quoted(text);
  }
}
