package io.rowtide.source.engine.generic;

import static io.rowtide.source.engine.generic.ExactReader.converting;
import static io.rowtide.source.engine.generic.ExactValues.require;

import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * SQLite lets any column hold any value, so each value is checked against what its column declares.
 */
final class SqliteTypes {
  /**
   * Each 0 stands for a digit. A time may end after its day, minutes, seconds or any later digit.
   */
  private static final String TIME_FORM = "0000-00-00 00:00:00.000000000";

  private static final int DAY_END = 10;
  private static final int MINUTES_END = 16;
  private static final int SECONDS_END = 19;

  /** No two numbers of up to 15 digits are the same double. */
  private static final double DISTINCT_BELOW = 1e15;

  private SqliteTypes() {}

  /** The tests come in the order in which SQLite itself gives a column its affinity. */
  static Optional<ExactReader> reader(String declared) {
    if (declared.isEmpty() || declared.equals("ANY")) {
      return Optional.empty();
    } else if (declared.contains("INT")) {
      return Optional.of(ExactReader.integer(Kind.INT64));
    } else if (declared.matches("(?s).*(CHAR|CLOB|TEXT).*")) {
      return Optional.of(ExactReader.of(Kind.STRING, "text", SqliteTypes::text));
    } else if (declared.contains("BLOB")) {
      return Optional.of(converting(Kind.BYTES, "blob", SqliteTypes::bytes));
    } else if (declared.matches("(?s).*(REAL|FLOA|DOUB).*")) {
      return Optional.of(converting(Kind.FLOAT64, "double precision", ExactValues::float64));
    }
    return Optional.of(
        switch (declared.split("\\W", 2)[0]) {
          case "BOOL", "BOOLEAN" -> converting(Kind.BOOLEAN, "boolean", ExactValues::truth);
          case "DATE" -> converting(Kind.DATE, "date", SqliteTypes::date);
          case "DATETIME", "TIMESTAMP" ->
              converting(Kind.TIMESTAMP, "timestamp", SqliteTypes::timestamp);
          case "NUM", "NUMERIC", "NUMBER", "DEC", "DECIMAL", "MONEY" ->
              converting(Kind.VARIABLE_DECIMAL, "decimal", SqliteTypes::decimal);
          case "BINARY", "VARBINARY", "BYTEA" -> converting(Kind.BYTES, "blob", SqliteTypes::bytes);
          default -> ExactReader.of(Kind.STRING, "text", SqliteTypes::text);
        });
  }

  /**
   * Under a name that it does not know, such as UUID, SQLite keeps text of digits as an integer.
   */
  private static @Nullable Object text(ResultSet row, int index)
      throws SQLException, CharacterCodingException {
    Object value = row.getObject(index);
    if (value instanceof String text) {
      return ExactValues.text(text, row, index);
    } else if (value instanceof byte[]) {
      throw new CharacterCodingException();
    }
    return value == null ? null : Long.toString(ExactValues.int64(value));
  }

  private static Object bytes(Object value) {
    require(value instanceof byte[]);
    return value;
  }

  /**
   * No scale is enforced, and a fraction is kept in binary. Its shortest digits are what was
   * written.
   */
  private static Object decimal(Object value) {
    if (!(value instanceof Double number)) {
      return ExactValues.number(value);
    }
    double unit = 1;
    for (int scale = 0;
        unit < DISTINCT_BELOW && Math.abs(number * unit) < DISTINCT_BELOW;
        scale++, unit *= 10) {
      double digits = Math.rint(number * unit);
      if (digits / unit == number) {
        return BigDecimal.valueOf((long) digits, scale);
      }
    }
    return new BigDecimal(CellText.of(number, ColumnType.of(Kind.FLOAT64)));
  }

  private static Object date(Object value) {
    require(value instanceof String text && text.length() == DAY_END);
    return (int) time((String) value).toLocalDate().toEpochDay();
  }

  private static Object timestamp(Object value) {
    require(value instanceof String);
    return ExactValues.micros(time((String) value));
  }

  /** The forms of SQLite's own functions, which take a time with no zone to be in UTC. */
  private static LocalDateTime time(String text) {
    int end = text.length() - (text.endsWith("Z") ? 1 : text.endsWith("+00:00") ? 6 : 0);
    require(
        text.length() == DAY_END
            ? end == DAY_END
            : end == MINUTES_END
                || end == SECONDS_END
                || (end > SECONDS_END + 1 && end <= TIME_FORM.length()));
    for (int i = 0; i < end; i++) {
      char wanted = TIME_FORM.charAt(i);
      char found = text.charAt(i);
      require(
          wanted == '0'
              ? found >= '0' && found <= '9'
              : found == wanted || (i == DAY_END && found == 'T'));
    }
    return LocalDateTime.of(
        digits(text, end, 0, 4),
        digits(text, end, 5, 2),
        digits(text, end, 8, 2),
        digits(text, end, 11, 2),
        digits(text, end, 14, 2),
        digits(text, end, 17, 2),
        digits(text, end, 20, 9));
  }

  /** Those past the end are zeros. */
  private static int digits(String text, int end, int from, int count) {
    int number = 0;
    for (int i = from; i < from + count; i++) {
      number = number * 10 + (i < end ? text.charAt(i) - '0' : 0);
    }
    return number;
  }
}
