package io.rowtide.sink.store.jdbc.engine.mysql;

import static io.rowtide.core.type.CellText.MICROS_PER_DAY;
import static io.rowtide.core.type.CellText.MICROS_PER_SECOND;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.capacity;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.isLarge;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.parse;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceTypeQuirk;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.MappedType;
import io.rowtide.sink.type.MirrorCellText;
import io.rowtide.sink.type.SqlType;
import java.time.LocalDate;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Turns cells into values to bind, and refuses those that their column would change. Even in strict
 * mode the server rounds decimals and fractions, and cuts trailing spaces.
 */
final class MySqlEncoders {
  private static final long FIRST_DAY_OF_YEAR_ZERO = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LONGEST_TIME = (839 * 3600 - 1) * MICROS_PER_SECOND;

  private MySqlEncoders() {}

  static UnaryOperator<Object> of(LoadField field, MySqlServerTraits server) {
    SqlType column = parse(field.stagedAs());
    ColumnType type = field.type();
    if (column.isText()) {
      long bytes = isLarge(column) ? capacity(column) : 0;
      return cell -> text(MirrorCellText.unicode(cell, type), column, bytes, field.inKey());
    }
    UnaryOperator<Object> values = values(type, column, server);
    return cell ->
        cell instanceof Literal literal ? literal(literal, type, server) : values.apply(cell);
  }

  private static UnaryOperator<Object> values(
      ColumnType type, SqlType column, MySqlServerTraits server) {
    if (column.is("decimal") && type.kind() != Kind.BOOLEAN) {
      return column.digits()::exact;
    }
    // MySQL has a year 0, but it is not 1 BC: it has no leap day.
    long firstDay =
        type.has(SourceTypeQuirk.ZERO_DATES) ? FIRST_DAY_OF_YEAR_ZERO : ExactTimes.FIRST_DAY;
    return switch (type.kind()) {
      case BOOLEAN -> cell -> (Boolean) cell ? 1 : 0;
      case INT16, INT32, INT64, DECIMAL, VARIABLE_DECIMAL -> cell -> cell;
      case FLOAT32, FLOAT64 -> cell -> floating(((Number) cell).doubleValue(), type, server);
      case BYTES -> cell -> bytes((byte[]) cell, column);
      case DATE -> cell -> CellText.sqlDate(ExactTimes.requireDay((Integer) cell, firstDay));
      case TIME -> cell -> time((Long) cell, column, server);
      case TIMESTAMP -> cell -> timestamp((Long) cell, firstDay, column);
      case ZONED_TIMESTAMP ->
          StagedColumn.remembering(
              cell -> timestamp(ExactTimes.instant((String) cell), firstDay, column));
      case STRING, JSON, UUID, XML, NANO_TIME, NANO_TIMESTAMP, ZONED_TIME, INTERVAL, ARRAY ->
          cell -> MirrorCellText.unicode(cell, type);
    };
  }

  private static Object literal(Literal literal, ColumnType type, MySqlServerTraits server) {
    if (type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64) {
      return floating(Double.parseDouble(literal.text()), type, server);
    }
    boolean known =
        switch (type.kind()) {
          case TIME -> literal.text().equals("24:00:00");
          case DATE, TIMESTAMP, ZONED_TIMESTAMP -> type.has(SourceTypeQuirk.ZERO_DATES);
          default -> false;
        };
    if (!known) {
      throw UnsupportedValueException.literal(type);
    }
    return literal.text();
  }

  /** As text, which a driver leaves alone. A float's digits as a double are exact in either. */
  private static String floating(double value, ColumnType type, MySqlServerTraits server) {
    if (!Double.isFinite(value)) {
      throw UnsupportedValueException.literal(type);
    } else if (server.isMariaDb() && Double.compare(value, -0.0) == 0) {
      throw new UnsupportedValueException("holds a negative zero, whose sign MariaDB would drop");
    }
    return Double.toString(value);
  }

  /** Takes the limit of a large type, which is in bytes; zero if the limit is in characters. */
  private static String text(String text, SqlType column, long bytes, boolean inKey) {
    boolean fits =
        bytes > 0
            ? 3L * text.length() <= bytes || text.getBytes(UTF_8).length <= bytes
            : text.length() <= column.size()
                || text.codePointCount(0, text.length()) <= column.size();
    if (fits) {
      return text;
    }
    throw inKey
        ? new UnsupportedValueException(
            "holds more than the %s characters that the mirror's key has room for"
                .formatted(column.size()),
            MappedType.BYTES)
        : new UnsupportedValueException(
            "holds more text than the mirror's " + column.base() + " has room for");
  }

  private static byte[] bytes(byte[] bytes, SqlType column) {
    if (bytes.length > capacity(column)) {
      throw new UnsupportedValueException(
          "holds more than the %s bytes that the mirror has room for".formatted(capacity(column)));
    }
    return bytes;
  }

  private static String time(long micros, SqlType column, MySqlServerTraits server) {
    long longest = LONGEST_TIME + (server.isMariaDb() ? MICROS_PER_SECOND - 1 : 0);
    if (micros < -longest || micros > longest) {
      throw new UnsupportedValueException("holds a time beyond 838:59:59");
    }
    return CellText.clock(whole(micros, column));
  }

  private static String timestamp(long micros, long firstDay, SqlType column) {
    ExactTimes.requireDay(Math.floorDiv(micros, MICROS_PER_DAY), firstDay);
    return CellText.sqlTimestamp(whole(micros, column));
  }

  private static long whole(long micros, SqlType column) {
    if (!ExactTimes.fits(micros % MICROS_PER_SECOND * 1000, column.size())) {
      throw new UnsupportedValueException(
          "holds a finer fraction of a second than the mirror keeps");
    }
    return micros;
  }
}
