package io.rowtide.sink.type;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValue;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/** A cell as text that loses nothing, for a column that cannot have a type of its own kind. */
public final class ValueText {
  private ValueText() {}

  public static String of(Object cell, ColumnType type) {
    if (cell instanceof Literal literal) {
      return literal.text();
    }
    return switch (type.kind()) {
      case BOOLEAN, INT16, INT32, INT64, FLOAT32, FLOAT64 -> cell.toString();
      case STRING, JSON, UUID, XML, ZONED_TIME, INTERVAL -> (String) cell;
      case DECIMAL, VARIABLE_DECIMAL -> ((BigDecimal) cell).toPlainString();
      case BYTES -> "\\x" + HexFormat.of().formatHex((byte[]) cell);
      case DATE -> Times.date((Integer) cell);
      case TIME -> padded(Times.clock((Long) cell), type);
      case TIMESTAMP -> padded(Times.timestamp((Long) cell), type);
      case NANO_TIME, NANO_TIMESTAMP -> FineTimes.text(cell, type);
      case ZONED_TIMESTAMP ->
          SourceTypes.isOfMySql(type)
              ? padded(Times.timestamp(Times.instant((String) cell)), type)
              : (String) cell;
      case ARRAY -> array((List<?>) cell, type.requireElement());
    };
  }

  /**
   * Returns the text, unless encoding it would put a question mark for half of a surrogate pair.
   */
  public static String requireUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw new BadValue("holds text that is not valid Unicode. Correct it at the source.");
      }
    }
    return text;
  }

  /** So that a column's values have the form of its literals. */
  private static String padded(String time, ColumnType type) {
    int point = time.indexOf('.');
    int missing = SourceTypes.fraction(type) - (point < 0 ? 0 : time.length() - point - 1);
    return missing > 0 && SourceTypes.isOfMySql(type)
        ? time + (point < 0 ? "." : "") + "0".repeat(missing)
        : time;
  }

  /** In braces, as the literal of a nested array is. */
  private static String array(List<?> elements, ColumnType type) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      if (element == null) {
        text.add("NULL");
      } else {
        text.add(type.kind() == Kind.ARRAY ? of(element, type) : quoted(of(element, type)));
      }
    }
    return text.toString();
  }

  private static String quoted(String element) {
    boolean plain =
        !element.isEmpty()
            && !element.equalsIgnoreCase("NULL")
            && element.chars().allMatch(unit -> "{},\"\\ \t\n\r\f\u000b".indexOf(unit) < 0);
    return plain ? element : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
