package io.rowtide.sink.store.jdbc.engine.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.Unfit;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.type.Mapping;
import io.rowtide.sink.type.SourceTypes;
import io.rowtide.sink.type.Times;
import io.rowtide.sink.type.ValueText;
import java.time.LocalDate;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Turns cells into values to bind, and refuses those that their column would change. Even in strict
 * mode the server rounds decimals and fractions, and cuts trailing spaces.
 */
final class Encoders {
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long LONGEST_TIME = (839 * 3600 - 1) * Times.MICROS_PER_SECOND;

  private Encoders() {}

  static UnaryOperator<Object> of(Field field, ServerTraits server) {
    TypeName column = TypeName.parse(field.stagedAs());
    ColumnType type = field.type();
    if (column.isText()) {
      return cell -> text(ValueText.of(cell, type), column, field.inKey());
    }
    UnaryOperator<Object> values = values(type, column, server);
    return cell ->
        cell instanceof Literal literal ? literal(literal, type, server) : values.apply(cell);
  }

  private static UnaryOperator<Object> values(
      ColumnType type, TypeName column, ServerTraits server) {
    if (column.base().equals("decimal") && type.kind() != Kind.BOOLEAN) {
      return column.digits()::exact;
    }
    // MySQL has a year 0, but it is not 1 BC: it has no leap day.
    long firstDay = LocalDate.of(SourceTypes.isOfMySql(type) ? 0 : 1, 1, 1).toEpochDay();
    return switch (type.kind()) {
      case BOOLEAN -> cell -> (Boolean) cell ? 1 : 0;
      case INT16, INT32, INT64, DECIMAL, VARIABLE_DECIMAL -> cell -> cell;
      case FLOAT32, FLOAT64 -> cell -> floating(((Number) cell).doubleValue(), type, server);
      case BYTES -> cell -> bytes((byte[]) cell, column);
      case DATE -> cell -> Times.date(day((Integer) cell, firstDay));
      case TIME -> cell -> time((Long) cell, column, server);
      case TIMESTAMP -> cell -> timestamp((Long) cell, firstDay, column);
      case ZONED_TIMESTAMP -> cell -> timestamp(Times.instant((String) cell), firstDay, column);
      case STRING, JSON, UUID, XML, NANO_TIME, NANO_TIMESTAMP, ZONED_TIME, INTERVAL, ARRAY ->
          cell -> ValueText.requireUnicode(ValueText.of(cell, type));
    };
  }

  private static Object literal(Literal literal, ColumnType type, ServerTraits server) {
    if (type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64) {
      return floating(Double.parseDouble(literal.text()), type, server);
    }
    boolean known =
        switch (type.kind()) {
          case TIME -> literal.text().equals("24:00:00");
          case DATE, TIMESTAMP, ZONED_TIMESTAMP -> SourceTypes.isOfMySql(type);
          default -> false;
        };
    if (!known) {
      throw Unfit.literal(type);
    }
    return literal.text();
  }

  /** As text, which a driver leaves alone. A float's digits as a double are exact in either. */
  private static String floating(double value, ColumnType type, ServerTraits server) {
    if (!Double.isFinite(value)) {
      throw Unfit.literal(type);
    } else if (server.isMariaDb() && Double.compare(value, -0.0) == 0) {
      throw new Unfit("holds a negative zero, whose sign MariaDB would drop");
    }
    return Double.toString(value);
  }

  private static String text(String text, TypeName column, boolean inKey) {
    ValueText.requireUnicode(text);
    boolean fits =
        column.isLarge()
            ? 3L * text.length() <= column.capacity()
                || text.getBytes(UTF_8).length <= column.capacity()
            : text.length() <= column.size()
                || text.codePointCount(0, text.length()) <= column.size();
    if (fits) {
      return text;
    }
    throw inKey
        ? new Unfit(
            "holds more than the %s characters that the mirror's key has room for"
                .formatted(column.size()),
            Mapping.BYTES)
        : new Unfit("holds more text than the mirror's " + column.base() + " has room for");
  }

  private static byte[] bytes(byte[] bytes, TypeName column) {
    if (bytes.length > column.capacity()) {
      throw new Unfit(
          "holds more than the %s bytes that the mirror has room for".formatted(column.capacity()));
    }
    return bytes;
  }

  private static long day(long epochDay, long firstDay) {
    if (epochDay < firstDay || epochDay > LAST_DAY) {
      throw new Unfit("holds a date before the year 1 or after 9999");
    }
    return epochDay;
  }

  private static String time(long micros, TypeName column, ServerTraits server) {
    long longest = LONGEST_TIME + (server.isMariaDb() ? Times.MICROS_PER_SECOND - 1 : 0);
    if (micros < -longest || micros > longest) {
      throw new Unfit("holds a time beyond 838:59:59");
    }
    return Times.clock(whole(micros, column));
  }

  private static String timestamp(long micros, long firstDay, TypeName column) {
    day(Math.floorDiv(micros, Times.MICROS_PER_DAY), firstDay);
    return Times.timestamp(whole(micros, column));
  }

  private static long whole(long micros, TypeName column) {
    long unit = Times.MICROS_PER_SECOND;
    for (int i = 0; i < column.size(); i++) {
      unit /= 10;
    }
    if (micros % unit != 0) {
      throw new Unfit("holds a finer fraction of a second than the mirror keeps");
    }
    return micros;
  }
}
