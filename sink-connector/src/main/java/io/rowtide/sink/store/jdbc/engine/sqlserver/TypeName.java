package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.sink.type.Digits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, taken apart.
 *
 * @param size UTF-16 units, bytes, a decimal's digits or those of a second; or {@link #MAX}
 * @param collation empty if it has none
 */
record TypeName(String base, int size, int scale, String collation) {
  static final int MAX = Integer.MAX_VALUE;

  /** Compares by code unit, though like every collation it first pads with spaces. */
  static final String EXACT = "Latin1_General_100_BIN2";

  private static final Pattern FORM =
      Pattern.compile("(\\w+)(?:\\((\\d{1,9}|max)(?:,(\\d{1,2}))?\\))?(?: COLLATE (\\w+))?");
  private static final List<String> INTEGERS = List.of("tinyint", "smallint", "int", "bigint");
  private static final Map<String, Digits> DIGITS =
      Map.of(
          "tinyint", new Digits(3, 0),
          "smallint", new Digits(5, 0),
          "int", new Digits(10, 0),
          "bigint", new Digits(19, 0),
          "smallmoney", new Digits(10, 4),
          "money", new Digits(19, 4));
  private static final Set<String> SERIALIZED = Set.of("hierarchyid", "geometry", "geography");

  /** A user's own type is all base, and holds nothing. */
  static TypeName parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return new TypeName(text, 0, 0, "");
    }
    String size = parts.group(2);
    return new TypeName(
        parts.group(1),
        size == null ? 0 : size.equals("max") ? MAX : Integer.parseInt(size),
        parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)),
        parts.group(4) == null ? "" : parts.group(4));
  }

  /** Text of so many units, or of any length if no type has that limit. */
  static String text(long units) {
    return "nvarchar(%s)".formatted(units > 4000 ? "max" : Math.max(1, units));
  }

  static String bytes(long bytes) {
    return "varbinary(%s)".formatted(bytes > 8000 ? "max" : Math.max(1, bytes));
  }

  boolean isText() {
    return base.equals("nvarchar") || base.equals("nchar");
  }

  boolean isBinary() {
    return base.equals("varbinary") || base.equals("binary");
  }

  /** Whether it travels as the server's own serialization. */
  boolean isSerialized() {
    return SERIALIZED.contains(base);
  }

  /** Whether it pads a shorter value. */
  boolean isFixed() {
    return base.equals("nchar") || base.equals("binary");
  }

  boolean isInteger() {
    return INTEGERS.contains(base);
  }

  boolean isDecimal() {
    return base.equals("decimal") || base.equals("numeric");
  }

  /** The most bytes that a string takes; zero for another type. */
  long stringBytes() {
    return isText() ? 2L * size : isBinary() ? size : 0;
  }

  /** Empty if it is no exact number. */
  Optional<Digits> digits() {
    return isDecimal()
        ? Optional.of(new Digits(size, scale))
        : Optional.ofNullable(DIGITS.get(base));
  }

  /** How many digits a time has after its seconds. */
  int fraction() {
    return base.equals("datetime") ? 3 : size;
  }

  /** Whether this type keeps every value of another. Collations aside. */
  boolean holds(TypeName other) {
    if (isDecimal()) {
      return other.digits().filter(new Digits(size, scale)::holds).isPresent();
    } else if (isInteger()) {
      return other.isInteger() && INTEGERS.indexOf(base) >= INTEGERS.indexOf(other.base);
    }
    return switch (base) {
      case "nvarchar" -> other.isText() && size >= other.size;
      case "varbinary" ->
          other.isBinary() ? size >= other.size : other.isSerialized() && size == MAX;
      case "float" -> other.base.equals("float") || other.base.equals("real");
      case "money" -> other.base.endsWith("money");
      case "datetime" -> other.base.endsWith("datetime");
      case "datetime2" -> other.base.matches("(small)?datetime2?") && size >= other.fraction();
      case "time", "datetimeoffset" -> base.equals(other.base) && size >= other.size;
      default -> base.equals(other.base) && size == other.size;
    };
  }

  /** A type as CAST takes it. */
  static String uncollated(String type) {
    return type.replaceFirst(" COLLATE \\w+$", "");
  }
}
