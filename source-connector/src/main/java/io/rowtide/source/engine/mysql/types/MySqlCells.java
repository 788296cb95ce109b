package io.rowtide.source.engine.mysql.types;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Locale;
import java.util.function.LongFunction;

/** Makes cells from values' parts, for the log and for queries alike. */
final class MySqlCells {
  private static final long MICROS = 1_000_000;
  private static final long SECONDS_PER_DAY = 86_400;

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
      return LocalDate.of(year, month, day).toEpochDay() * SECONDS_PER_DAY * MICROS + time;
    }
    StringBuilder text = new StringBuilder(text(year, month, day)).append(' ');
    appendTime(text, time);
    return new Literal(text.substring(0, text.length() - (digits == 0 ? 7 : 6 - digits)));
  }

  static Object instant(long epochMicros) {
    StringBuilder text = new StringBuilder(27);
    text.append(LocalDate.ofEpochDay(epochMicros / MICROS / SECONDS_PER_DAY)).append('T');
    appendTime(text, epochMicros % (MICROS * SECONDS_PER_DAY));
    int end = text.length();
    while (text.charAt(end - 1) == '0') {
      end--;
    }
    text.setLength(text.charAt(end - 1) == '.' ? end - 1 : end);
    return text.append('Z').toString();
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

  private static void appendTime(StringBuilder text, long micros) {
    long seconds = micros / MICROS;
    appendDigits(text, seconds / 3600, 10).append(':');
    appendDigits(text, seconds / 60 % 60, 10).append(':');
    appendDigits(text, seconds % 60, 10).append('.');
    appendDigits(text, micros % MICROS, 100_000);
  }

  private static StringBuilder appendDigits(StringBuilder text, long value, long firstPlace) {
    for (long place = firstPlace; place > 0; place /= 10) {
      text.append((char) ('0' + value / place % 10));
    }
    return text;
  }
}
