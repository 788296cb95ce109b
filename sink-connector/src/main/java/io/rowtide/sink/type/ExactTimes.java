package io.rowtide.sink.type;

import static io.rowtide.core.type.CellText.MICROS_PER_DAY;
import static io.rowtide.core.type.CellText.MICROS_PER_SECOND;

import io.rowtide.sink.fault.UnsupportedValueException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;

/** Checks that a time fits a column exactly, and reads an instant. Nothing here rounds. */
public final class ExactTimes {
  // The days of the years 1 to 9999, counted from 1970.
  public static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int SECONDS_END = "2000-01-01T00:00:00".length();
  private static final int MICROS_END = SECONDS_END + ".000000".length();

  private ExactTimes() {}

  /** Returns the day, unless it is before the engine's first or after the year 9999. */
  public static long requireDay(long epochDay, long firstDay) {
    if (epochDay < firstDay || epochDay > LAST_DAY) {
      throw new UnsupportedValueException("holds a date before the year 1 or after 9999");
    }
    return epochDay;
  }

  public static long requireTimeOfDay(long micros) {
    if (micros < 0 || micros > MICROS_PER_DAY) {
      throw new UnsupportedValueException("holds a time outside 00:00 to 24:00");
    }
    return micros;
  }

  /** Returns ISO 8601 text, unless its seconds have a seventh digit that a server would round. */
  public static String requireMicros(String iso) {
    int point = iso.lastIndexOf('.');
    for (int i = point + 1; point >= 0 && i < iso.length(); i++) {
      char digit = iso.charAt(i);
      if (digit < '0' || digit > '9') {
        break;
      } else if (i > point + 6 && digit != '0') {
        throw new UnsupportedValueException("holds a time finer than a microsecond");
      }
    }
    return iso;
  }

  /** Whether so many digits after the seconds keep a fraction. */
  public static boolean fits(long nanos, int digits) {
    long unit = MICROS_PER_SECOND * 1000;
    for (int i = 0; i < digits; i++) {
      unit /= 10;
    }
    return nanos % unit == 0;
  }

  /** The microseconds since 1970 of a zoned timestamp. */
  public static long instant(String iso) {
    try {
      return isPlainUtc(iso) ? plainUtc(iso) : micros(OffsetDateTime.parse(iso).toInstant());
    } catch (DateTimeException | NumberFormatException | ArithmeticException beyond) {
      throw new UnsupportedValueException("holds a moment that the target has no place for");
    }
  }

  /** Nearly every value has this form, which the general parser is slow to read. */
  private static boolean isPlainUtc(String iso) {
    int end = iso.length() - 1;
    return end >= SECONDS_END && end <= MICROS_END && iso.charAt(10) == 'T' && iso.endsWith("Z");
  }

  private static long plainUtc(String iso) {
    long day = LocalDate.of(number(iso, 0, 4), number(iso, 5, 7), number(iso, 8, 10)).toEpochDay();
    int second =
        LocalTime.of(number(iso, 11, 13), number(iso, 14, 16), number(iso, 17, SECONDS_END))
            .toSecondOfDay();
    int end = iso.length() - 1;
    long fraction = number(iso, SECONDS_END + 1, end);
    for (int i = Math.max(end, SECONDS_END + 1); i < MICROS_END; i++) {
      fraction *= 10;
    }
    return day * MICROS_PER_DAY + second * MICROS_PER_SECOND + fraction;
  }

  static long micros(Instant instant) {
    if (instant.getNano() % 1000 != 0) {
      throw new UnsupportedValueException("holds a time finer than a microsecond");
    }
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND), instant.getNano() / 1000);
  }

  private static int number(String text, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        throw new NumberFormatException();
      }
      number = number * 10 + digit;
    }
    return number;
  }
}
