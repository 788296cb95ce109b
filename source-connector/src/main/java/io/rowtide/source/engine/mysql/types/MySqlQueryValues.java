package io.rowtide.source.engine.mysql.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.ColumnReader;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Reads a column by query so that it gives the cell that the binlog would. */
public final class MySqlQueryValues {
  private MySqlQueryValues() {}

  public static ColumnReader reader(String column, MySqlDeclaredType declared, Kind kind) {
    String text = "CAST(" + column + " AS CHAR)";
    return switch (kind) {
      case BOOLEAN, INT16, INT32, INT64 ->
          new ColumnReader(number(column, declared), integer(kind));
      case DECIMAL -> new ColumnReader(number(column, declared), ResultSet::getBigDecimal);
      // A FLOAT's own text has only six digits.
      case FLOAT32, FLOAT64 -> ColumnReader.parsing(column + " * 1e0", parser(declared, kind));
      case DATE, TIME, TIMESTAMP -> ColumnReader.parsing(text, parser(declared, kind));
      case ZONED_TIMESTAMP ->
          new ColumnReader(
              text,
              (row, index) -> {
                byte[] printed = row.getBytes(index);
                return printed == null ? null : instant(printed, declared.size());
              });
      case BYTES ->
          new ColumnReader(
              Set.of("geometry", "vector").contains(declared.name())
                  ? "CAST(" + column + " AS BINARY)"
                  : column,
              ResultSet::getBytes);
      default ->
          new ColumnReader(
              Set.of("uuid", "inet4", "inet6").contains(declared.name()) ? text : column,
              MySqlQueryValues::string);
    };
  }

  /** Makes a cell from the text of that expression. Bytes are in hexadecimal. */
  public static Function<String, Object> parser(MySqlDeclaredType declared, Kind kind) {
    return switch (kind) {
      case BOOLEAN, INT16, INT32, INT64 ->
          value -> MySqlCells.integer(kind).apply(Long.parseLong(value));
      case DECIMAL -> BigDecimal::new;
      case FLOAT32, FLOAT64 -> value -> MySqlCells.floating(kind, Double.parseDouble(value));
      case DATE ->
          value -> MySqlCells.date(part(value, 0, 4), part(value, 5, 7), part(value, 8, 10));
      case TIME -> value -> value.startsWith("-") ? -clock(value, 1) : clock(value, 0);
      case TIMESTAMP -> value -> dateTime(value, declared.size());
      case ZONED_TIMESTAMP -> value -> instant(value.getBytes(ISO_8859_1), declared.size());
      case BYTES -> HexFormat.of()::parseHex;
      default -> value -> value;
    };
  }

  private static String number(String column, MySqlDeclaredType declared) {
    return Set.of("bit", "year").contains(declared.name())
        ? "CAST(" + column + " AS UNSIGNED)"
        : column;
  }

  private static ColumnReader.CellReader integer(Kind kind) {
    LongFunction<Object> box = MySqlCells.integer(kind);
    return (row, index) -> {
      long value = row.getLong(index);
      return row.wasNull() ? null : box.apply(value);
    };
  }

  private static @Nullable String string(ResultSet row, int index) throws SQLException {
    byte[] bytes = row.getBytes(index);
    return bytes == null ? null : MySqlCharsets.UTF8.decode(bytes, 0, bytes.length);
  }

  /** A timestamp is a real time, unless it is all zeros. */
  private static Object instant(byte[] printed, int digits) {
    return printed[0] == '0'
        ? MySqlCells.dateTime(0, 0, 0, 0, digits)
        : MySqlCells.instant(printed);
  }

  private static Object dateTime(String text, int digits) {
    return MySqlCells.dateTime(
        part(text, 0, 4), part(text, 5, 7), part(text, 8, 10), clock(text, 11), digits);
  }

  /** Reads hours of any width, minutes, seconds, and up to six digits of fraction. */
  private static long clock(String text, int from) {
    int colon = text.indexOf(':', from);
    long fraction = 0;
    for (int i = colon + 7; i < colon + 13; i++) {
      fraction = fraction * 10 + (i < text.length() ? text.charAt(i) - '0' : 0);
    }
    return MySqlCells.micros(
        part(text, from, colon),
        part(text, colon + 1, colon + 3),
        part(text, colon + 4, colon + 6),
        fraction);
  }

  private static int part(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
