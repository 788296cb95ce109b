package io.rowtide.source.postgres.types;

import static io.rowtide.source.postgres.types.Codecs.integer;
import static io.rowtide.source.postgres.types.Codecs.literal;
import static io.rowtide.source.postgres.types.Codecs.string;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.LocalDate;
import java.util.Arrays;

/** Dates and times, from the ISO text of a session in UTC. */
final class Temporals {
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int ERA = " BC".length();
  private static final int UTC = "+00".length();
  private static final int MONTH_AND_DAY = "-01-01".length();

  private Temporals() {}

  static Object date(byte[] text, int from, int to) {
    return isInfinite(text, to) ? literal(text, from, to) : (int) day(text, from, to).toEpochDay();
  }

  static Object time(byte[] text, int from, int to) {
    long micros = micros(text, from, to);
    return micros == MICROS_PER_DAY ? literal(text, from, to) : micros;
  }

  static Object zonedTime(byte[] text, int from, int to) {
    if (integer(text, from, from + 2) == 24) {
      return literal(text, from, to);
    }
    String value = string(text, from, to);
    if (text[to - UTC] == ':') {
      return value;
    }
    return value.endsWith("+00") ? value.substring(0, value.length() - UTC) + "Z" : value + ":00";
  }

  static Object timestamp(byte[] text, int from, int to) {
    if (isInfinite(text, to)) {
      return literal(text, from, to);
    }
    long days = day(text, from, to).toEpochDay();
    long micros = micros(text, dateEnd(text, from) + 1, isBc(text, to) ? to - ERA : to);
    // PostgreSQL counts from 2000, so its last 30 years do not fit a count from 1970.
    boolean fits = days <= (Long.MAX_VALUE - micros) / MICROS_PER_DAY;
    return fits ? days * MICROS_PER_DAY + micros : literal(text, from, to);
  }

  static Object zonedTimestamp(byte[] text, int from, int to) {
    if (isInfinite(text, to)) {
      return literal(text, from, to);
    }
    int dateEnd = dateEnd(text, from);
    if (isBc(text, to) || dateEnd - from != "2000-01-01".length()) {
      int timeEnd = (isBc(text, to) ? to - ERA : to) - UTC;
      return day(text, from, to) + "T" + string(text, dateEnd + 1, timeEnd) + "Z";
    }
    byte[] iso = Arrays.copyOfRange(text, from, to - UTC + 1);
    iso[dateEnd - from] = 'T';
    iso[iso.length - 1] = 'Z';
    return new String(iso, ISO_8859_1);
  }

  static Object interval(byte[] text, int from, int to) {
    return isInfinite(text, to) ? literal(text, from, to) : string(text, from, to);
  }

  private static boolean isInfinite(byte[] text, int to) {
    return text[to - 1] == 'y';
  }

  private static boolean isBc(byte[] text, int to) {
    return text[to - 1] == 'C';
  }

  private static int dateEnd(byte[] text, int from) {
    int yearEnd = from + 4;
    while (text[yearEnd] != '-') {
      yearEnd++;
    }
    return yearEnd + MONTH_AND_DAY;
  }

  private static LocalDate day(byte[] text, int from, int to) {
    int end = dateEnd(text, from);
    int year = (int) integer(text, from, end - MONTH_AND_DAY);
    return LocalDate.of(
        isBc(text, to) ? 1 - year : year,
        (int) integer(text, end - 5, end - 3),
        (int) integer(text, end - 2, end));
  }

  /** Reads {@code HH:MM:SS}, with up to six digits of fraction. */
  private static long micros(byte[] text, int from, int to) {
    long minutes = integer(text, from, from + 2) * 60 + integer(text, from + 3, from + 5);
    long value = minutes * 60 + integer(text, from + 6, from + 8);
    for (int i = from + 9; i < from + 15; i++) {
      value = value * 10 + (i < to ? text[i] - '0' : 0);
    }
    return value;
  }
}
