package io.rowtide.source.engine.mysql.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongFunction;

/** Makes cells from values' parts, for the log and for queries alike. */
final class MySqlCells {
  private static final long MICROS = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS;
  private static final byte[] ZERO = "0000-00-00 00:00:00.000000".getBytes(ISO_8859_1);
  private static final int DATE_LENGTH = 10;

  /** Where that text has its decimal point. */
  private static final int POINT = 19;

  private MySqlCells() {}

  /** For a kind of whole number. An unsigned 64-bit value comes as its bits. */
  static LongFunction<Object> integer(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> value -> value != 0;
      case INT16 -> value -> (short) value;
      case INT32 -> value -> (int) value;
      case INT64 -> value -> value;
      default ->
          value ->
              value >= 0 ? BigDecimal.valueOf(value) : new BigDecimal(Long.toUnsignedString(value));
    };
  }

  /** The stock converter reads a negative zero back without its sign. */
  static Object floating(Kind kind, double value) {
    if (Double.doubleToRawLongBits(value) == Long.MIN_VALUE) {
      return new Literal("-0");
    }
    return kind == Kind.FLOAT32 ? (Object) (float) value : (Object) value;
  }

  static Object date(int year, int month, int day) {
    return exists(year, month, day)
        ? (int) LocalDate.of(year, month, day).toEpochDay()
        : new Literal(text(year, month, day));
  }

  /** {@code time} is in microseconds, of which the column shows so many digits. */
  static Object dateTime(int year, int month, int day, long time, int digits) {
    if (exists(year, month, day)) {
      return LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY + time;
    }
    byte[] text = printed(year, month, day, time);
    return new Literal(new String(text, 0, POINT + (digits == 0 ? 0 : 1 + digits), ISO_8859_1));
  }

  static String instant(long epochMicros) {
    LocalDate date = LocalDate.ofEpochDay(epochMicros / MICROS_PER_DAY);
    return instant(
        printed(
            date.getYear(),
            date.getMonthValue(),
            date.getDayOfMonth(),
            epochMicros % MICROS_PER_DAY));
  }

  /** The same from the server's text of a time in UTC. */
  static String instant(byte[] printed) {
    int end = printed.length;
    while (end > POINT && (printed[end - 1] == '0' || end == POINT + 1)) {
      end--;
    }
    byte[] iso = Arrays.copyOf(printed, end + 1);
    iso[DATE_LENGTH] = 'T';
    iso[end] = 'Z';
    return new String(iso, ISO_8859_1);
  }

  static long micros(long hours, long minutes, long seconds, long fraction) {
    return ((hours * 60 + minutes) * 60 + seconds) * MICROS + fraction;
  }

  /** Zero dates, zero parts, and with ALLOW_INVALID_DATES the 30th of February can be stored. */
  private static boolean exists(int year, int month, int day) {
    return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day);
  }

  static String text(int year, int month, int day) {
    return String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
  }

  /** As the server prints a {@code datetime(6)}. */
  private static byte[] printed(int year, int month, int day, long micros) {
    byte[] text = ZERO.clone();
    int seconds = (int) (micros / MICROS);
    print(year, text, 4);
    print(month, text, 7);
    print(day, text, DATE_LENGTH);
    print(seconds / 3600, text, 13);
    print(seconds / 60 % 60, text, 16);
    print(seconds % 60, text, POINT);
    print((int) (micros % MICROS), text, text.length);
    return text;
  }

  /** Writes a number over the zeros that stand before an index. */
  private static void print(int number, byte[] text, int end) {
    for (int left = number, at = end - 1; left > 0; left /= 10, at--) {
      text[at] = (byte) ('0' + left % 10);
    }
  }
}
