package io.rowtide.sink.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.UnsupportedValueException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A type that a user has chosen for a column, in place of the one that its events have. */
public record MappedType(ColumnType type) {
  public static final String TEXT = "text";
  public static final String BYTES = "bytes";

  public static final String MICROSECONDS = "microseconds";

  /** In place of a name, every column that can be cut to microseconds. */
  public static final String EVERY_COLUMN = "*";

  /** Its type stands for that of a time, a timestamp or an instant. */
  private static final MappedType CUT = new MappedType(ColumnType.of(Kind.TIMESTAMP));

  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)\\G\\s*([^,]+?)\\s*:\\s*(text|bytes|microseconds|decimal\\(([1-9]\\d{0,2}),\\s*(\\d{1,3})\\))\\s*(?:,|\\z)");

  /** By column name. */
  public static Map<String, MappedType> parse(String text) {
    Map<String, MappedType> mappings = new HashMap<>();
    int end = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); end = entry.end()) {
      if (entry.group(2).equalsIgnoreCase(MICROSECONDS)) {
        mappings.put(entry.group(1), CUT);
        continue;
      }
      ColumnType type =
          entry.group(3) == null
              ? ColumnType.of(entry.group(2).equalsIgnoreCase(TEXT) ? Kind.STRING : Kind.BYTES)
              : ColumnType.decimal(
                  Integer.parseInt(entry.group(3)), Integer.parseInt(entry.group(4)));
      if (type.scale() > type.precision()) {
        break;
      }
      mappings.put(entry.group(1), new MappedType(type));
    }
    if (end < text.length()) {
      throw new IllegalArgumentException(
          "Write column:type, with commas between, such as born:text, price:decimal(38,25). The types are text, bytes, decimal(p,s) and microseconds.");
    }
    return mappings;
  }

  /** A column's; null if it has none. */
  public static @Nullable MappedType of(Column column, Map<String, MappedType> byName) {
    boolean isCut = CUT.equals(byName.get(EVERY_COLUMN)) && FineTimes.includes(column.type());
    return byName.getOrDefault(column.name(), isCut ? CUT : null);
  }

  /** Whether an entry is meant for every column, and names none. */
  public boolean coversAll(String name) {
    return equals(CUT) && name.equals(EVERY_COLUMN);
  }

  /** The type that it gives a column. */
  public ColumnType typeFor(ColumnType from) {
    return equals(CUT) ? ColumnType.of(FineTimes.coarse(from.kind())) : type;
  }

  /** What it maps to, in words. */
  public String target() {
    return equals(CUT) ? MICROSECONDS : "a decimal";
  }

  /** Whether it can carry values of a type. Only exact numbers make exact decimals. */
  public boolean takes(ColumnType from) {
    if (equals(CUT)) {
      return FineTimes.includes(from);
    }
    return type.kind() != Kind.DECIMAL
        || Set.of(Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL, Kind.VARIABLE_DECIMAL)
            .contains(from.kind());
  }

  /** The cell as a value of this type. */
  public Object convert(Object cell, ColumnType from, boolean inKey) {
    if (equals(CUT)) {
      return FineTimes.cut(cell, from, inKey);
    } else if (type.kind() == Kind.STRING) {
      return MirrorCellText.of(cell, from);
    } else if (type.kind() == Kind.BYTES) {
      return cell instanceof byte[] ? cell : MirrorCellText.unicode(cell, from).getBytes(UTF_8);
    } else if (cell instanceof Literal) {
      throw UnsupportedValueException.literal(from);
    }
    return new DecimalDigits(type.precision(), type.scale()).exact(cell);
  }
}
