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
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SQLite lets any column hold any value, so each value is checked against what its column declares.
 */
final class SqliteTypes {
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[ T](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?(?:Z|\\+00:00)?)?");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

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
    BigDecimal printed = BigDecimal.valueOf(number).stripTrailingZeros();
    // No two numbers of up to 15 digits are the same double, so those are the shortest.
    return printed.precision() <= 15 && printed.scale() >= 0
        ? printed
        : new BigDecimal(CellText.of(number, ColumnType.of(Kind.FLOAT64)));
  }

  private static Object date(Object value) {
    require(value instanceof String text && DATE.matcher(text).matches());
    return (int) LocalDate.parse((String) value).toEpochDay();
  }

  /** The forms of SQLite's own functions, which take a time with no zone to be in UTC. */
  private static Object timestamp(Object value) {
    Matcher parts = TIMESTAMP.matcher(value instanceof String text ? text : "");
    require(parts.matches());
    int nanos = number(parts, 7);
    for (int digits = parts.end(7) - parts.start(7); digits < 9; digits++) {
      nanos *= 10;
    }
    return ExactValues.micros(
        LocalDateTime.of(
            number(parts, 1),
            number(parts, 2),
            number(parts, 3),
            number(parts, 4),
            number(parts, 5),
            number(parts, 6),
            nanos));
  }

  private static int number(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
