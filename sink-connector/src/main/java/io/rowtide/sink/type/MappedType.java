package io.rowtide.sink.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.UnsupportedValueException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type that a user has chosen for a column, in place of the one that its events have. */
public record MappedType(ColumnType type) {
  public static final String TEXT = "text";
  public static final String BYTES = "bytes";

  public static final String MICROSECONDS = "microseconds";
  public static final String AS_IS = "as_is";

  public static final MappedType BOOLEAN = new MappedType(ColumnType.of(Kind.BOOLEAN));

  /** In place of a name, every column that can be cut to microseconds. */
  public static final String EVERY_COLUMN = "*";

  /** Its type stands for that of a time, a timestamp or an instant. */
  private static final MappedType CUT = new MappedType(ColumnType.of(Kind.TIMESTAMP));

  /** Its type stands for the column's own. */
  private static final MappedType KEPT = new MappedType(ColumnType.of(Kind.ARRAY));

  private static final Map<String, MappedType> BY_WORD =
      Map.ofEntries(
          Map.entry(TEXT, new MappedType(ColumnType.of(Kind.STRING))),
          Map.entry(BYTES, new MappedType(ColumnType.of(Kind.BYTES))),
          Map.entry("boolean", BOOLEAN),
          Map.entry(MICROSECONDS, CUT),
          Map.entry(AS_IS, KEPT));

  private static final Set<Kind> INTEGERS = Set.of(Kind.INT16, Kind.INT32, Kind.INT64);

  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)\\G\\s*([^,]+?)\\s*:\\s*(text|bytes|boolean|microseconds|as[_-]is|decimal\\(([1-9]\\d{0,2}),\\s*(\\d{1,3})\\))\\s*(?:,|\\z)");

  /** By column name. */
  public static Map<String, MappedType> parse(String text) {
    Map<String, MappedType> mappings = new HashMap<>();
    int end = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); end = entry.end()) {
      MappedType named = BY_WORD.get(entry.group(2).toLowerCase(Locale.ROOT).replace('-', '_'));
      if (named != null) {
        mappings.put(entry.group(1), named);
        continue;
      }
      ColumnType type =
          ColumnType.decimal(Integer.parseInt(entry.group(3)), Integer.parseInt(entry.group(4)));
      if (type.scale() > type.precision()) {
        break;
      }
      mappings.put(entry.group(1), new MappedType(type));
    }
    if (end < text.length()) {
      throw new IllegalArgumentException(
          "Write column:type, with commas between, such as born:text, price:decimal(38,25). The types are text, bytes, boolean, decimal(p,s), microseconds and as_is.");
    }
    return mappings;
  }

  /** A valid list of entries, with one more in place of any that the column has. */
  public static String with(String entries, String column, String type) {
    return Stream.concat(
            ENTRY
                .matcher(entries)
                .results()
                .filter(entry -> !entry.group(1).equals(column))
                .map(entry -> entry.group(1) + ":" + entry.group(2)),
            Stream.of(column + ":" + type))
        .collect(joining(", "));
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
    if (equals(KEPT)) {
      return from;
    }
    return equals(CUT) ? ColumnType.of(FineTimes.coarse(from.kind())) : type;
  }

  /** What it maps to, in words. */
  public String target() {
    return equals(CUT) ? MICROSECONDS : equals(BOOLEAN) ? "a boolean" : "a decimal";
  }

  /** Whether it can carry values of a type. Only exact numbers make exact decimals. */
  public boolean takes(ColumnType from) {
    if (equals(CUT)) {
      return FineTimes.includes(from);
    } else if (equals(BOOLEAN)) {
      return from.kind() == Kind.BOOLEAN || INTEGERS.contains(from.kind());
    }
    return type.kind() != Kind.DECIMAL
        || Set.of(Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL, Kind.VARIABLE_DECIMAL)
            .contains(from.kind());
  }

  /** The cell as a value of this type. */
  public Object convert(Object cell, ColumnType from, boolean inKey) {
    if (equals(CUT)) {
      return FineTimes.cut(cell, from, inKey);
    } else if (equals(KEPT)) {
      return cell;
    } else if (equals(BOOLEAN)) {
      return truth(cell);
    } else if (type.kind() == Kind.STRING) {
      return MirrorCellText.of(cell, from);
    } else if (type.kind() == Kind.BYTES) {
      return cell instanceof byte[] ? cell : MirrorCellText.unicode(cell, from).getBytes(UTF_8);
    } else if (cell instanceof Literal) {
      throw UnsupportedValueException.literal(from);
    }
    return new DecimalDigits(type.precision(), type.scale()).exact(cell);
  }

  private static Object truth(Object cell) {
    if (cell instanceof Boolean) {
      return cell;
    } else if (cell instanceof Number number && (number.longValue() & ~1L) == 0) {
      return number.longValue() == 1;
    }
    throw new UnsupportedValueException(
        "holds a number other than 0 and 1, which a boolean cannot store", AS_IS);
  }
}
