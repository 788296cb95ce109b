package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.SqlType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;

/**
 * Times as ISO 8601, which the server reads the same in any language. The driver's own forms go by
 * way of the worker's zone and the Julian calendar.
 */
final class SqlServerTimeText {
  private static final int FARTHEST_OFFSET_SECONDS = 14 * 3600;
  private static final int FIRST_YEAR_OF_DATETIME = 1753;

  private SqlServerTimeText() {}

  static String of(Object cell, ColumnType type, SqlType column) {
    if (cell instanceof Literal && type.kind() != Kind.NANO_TIMESTAMP) {
      throw UnsupportedValueException.literal(type);
    }
    try {
      return switch (type.kind()) {
        case DATE -> date(LocalDate.ofEpochDay((Integer) cell));
        case TIME -> time(LocalTime.ofNanoOfDay(Math.multiplyExact((Long) cell, 1000)), column);
        case NANO_TIME -> time(LocalTime.ofNanoOfDay((Long) cell), column);
        case TIMESTAMP ->
            timestamp(
                LocalDateTime.ofInstant(CellText.instant((Long) cell), ZoneOffset.UTC), column);
        case NANO_TIMESTAMP -> timestamp(NanoTimestamps.timeOf(cell), column);
        default -> zoned(OffsetDateTime.parse((String) cell), column);
      };
    } catch (DateTimeException | ArithmeticException beyond) {
      throw new UnsupportedValueException(
          "holds a time that SQL Server's " + column.base() + " has no place for");
    }
  }

  private static String date(LocalDate date) {
    ExactTimes.requireDay(date.toEpochDay(), ExactTimes.FIRST_DAY);
    return date.toString();
  }

  private static String time(LocalTime time, SqlType column) {
    requireWhole(
        ExactTimes.fits(time.get(ChronoField.NANO_OF_SECOND), SqlServerTypeRules.fraction(column)));
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /** A datetime counts 300ths of a second, whose milliseconds end in 0, 3 or 7. */
  private static String timestamp(LocalDateTime time, SqlType column) {
    if (column.is("datetime")) {
      int digit = time.get(ChronoField.MILLI_OF_SECOND) % 10;
      requireWhole(digit == 0 || digit == 3 || digit == 7);
      if (time.getYear() < FIRST_YEAR_OF_DATETIME) {
        throw new UnsupportedValueException(
            "holds a date before the year " + FIRST_YEAR_OF_DATETIME);
      }
    } else if (column.is("smalldatetime")) {
      requireWhole(time.getSecond() == 0);
    }
    return date(time.toLocalDate()) + 'T' + time(time.toLocalTime(), column);
  }

  /** Both the local time and UTC must be in range. */
  private static String zoned(OffsetDateTime time, SqlType column) {
    int offset = time.getOffset().getTotalSeconds();
    if (offset % 60 != 0 || Math.abs(offset) > FARTHEST_OFFSET_SECONDS) {
      throw new UnsupportedValueException(
          "holds an offset that is not whole minutes, or is over 14 hours");
    }
    date(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDate());
    return timestamp(time.toLocalDateTime(), column)
        + (offset == 0 ? "+00:00" : time.getOffset().getId());
  }

  private static void requireWhole(boolean whole) {
    if (!whole) {
      throw new UnsupportedValueException("holds a finer time than the mirror keeps");
    }
  }
}
