package io.rowtide.sink.type;

import io.rowtide.sink.fault.Unfit;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Times between an event's forms and SQL's text. Nothing here rounds. */
public final class Times {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
  private static final int SECONDS_END = "2000-01-01T00:00:00".length();
  private static final int MICROS_END = SECONDS_END + ".000000".length();

  private Times() {}

  /** Years before 1 are counted through 0, and signed. */
  public static String date(long epochDay) {
    String text = LocalDate.ofEpochDay(epochDay).toString();
    return text.charAt(0) == '+' ? text.substring(1) : text;
  }

  /** Signed hours, minutes, seconds, and those digits of the fraction that are not zero. */
  public static String clock(long micros) {
    long seconds = Math.abs(micros / MICROS_PER_SECOND);
    long fraction = Math.abs(micros % MICROS_PER_SECOND);
    StringBuilder text = new StringBuilder(micros < 0 ? "-" : "");
    twoDigits(seconds / 3600, text).append(':');
    twoDigits(seconds / 60 % 60, text).append(':');
    twoDigits(seconds % 60, text);
    if (fraction > 0) {
      text.append('.');
    }
    for (long unit = MICROS_PER_SECOND / 10; fraction > 0; fraction %= unit, unit /= 10) {
      text.append(fraction / unit);
    }
    return text.toString();
  }

  public static String timestamp(long epochMicros) {
    return date(Math.floorDiv(epochMicros, MICROS_PER_DAY))
        + ' '
        + clock(Math.floorMod(epochMicros, MICROS_PER_DAY));
  }

  /** The microseconds since 1970 of a zoned timestamp. */
  public static long instant(String iso) {
    try {
      return isPlainUtc(iso) ? plainUtc(iso) : micros(OffsetDateTime.parse(iso).toInstant());
    } catch (DateTimeException | NumberFormatException | ArithmeticException beyond) {
      throw new Unfit("holds a moment that the target has no place for");
    }
  }

  /** Nearly every value has this form, which the general parser is slow to read. */
  private static boolean isPlainUtc(String iso) {
    int end = iso.length() - 1;
    return end >= SECONDS_END && end <= MICROS_END && iso.charAt(10) == 'T' && iso.endsWith("Z");
  }

  private static long plainUtc(String iso) {
    long micros =
        LocalDateTime.of(
                number(iso, 0, 4),
                number(iso, 5, 7),
                number(iso, 8, 10),
                number(iso, 11, 13),
                number(iso, 14, 16),
                number(iso, 17, SECONDS_END))
            .toEpochSecond(ZoneOffset.UTC);
    for (int i = SECONDS_END + 1; i < MICROS_END; i++) {
      micros = micros * 10 + (i < iso.length() - 1 ? number(iso, i, i + 1) : 0);
    }
    return micros;
  }

  static long micros(Instant instant) {
    if (instant.getNano() % 1000 != 0) {
      throw new Unfit("holds a time finer than a microsecond");
    }
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND), instant.getNano() / 1000);
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  private static StringBuilder twoDigits(long value, StringBuilder text) {
    return text.append(value < 10 ? "0" : "").append(value);
  }
}
