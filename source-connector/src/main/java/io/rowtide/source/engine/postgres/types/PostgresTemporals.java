package io.rowtide.source.engine.postgres.types;

import static io.rowtide.source.engine.postgres.types.PostgresCodecs.digits;
import static io.rowtide.source.engine.postgres.types.PostgresCodecs.literal;
import static io.rowtide.source.engine.postgres.types.PostgresCodecs.require;
import static io.rowtide.source.engine.postgres.types.PostgresCodecs.string;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.LocalDate;
import java.util.Arrays;

/** Dates and times, from the ISO text of a session in UTC. */
final class PostgresTemporals {
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int YEAR_DIGITS = 7;
  private static final int ERA = " BC".length();
  private static final int UTC = "+00".length();
  private static final int MONTH_AND_DAY = "-01-01".length();

  private PostgresTemporals() {}

  static Object date(byte[] text, int from, int to) {
    if (isInfinite(text, to)) {
      return literal(text, from, to);
    }
    require(dateEnd(text, from, to) == withoutEra(text, to));
    return Math.toIntExact(day(text, from, to).toEpochDay());
  }

  static Object time(byte[] text, int from, int to) {
    long micros = micros(text, from, to);
    return micros == MICROS_PER_DAY ? literal(text, from, to) : micros;
  }

  static Object zonedTime(byte[] text, int from, int to) {
    int zone = from;
    while (zone < to && text[zone] != '+' && text[zone] != '-') {
      zone++;
    }
    require(to - zone >= UTC && (to - zone) % UTC == 0);
    if (micros(text, from, zone) == MICROS_PER_DAY) {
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
    long micros = clock(text, dateEnd(text, from, to), withoutEra(text, to));
    // PostgreSQL counts from 2000, so its last 30 years do not fit a count from 1970.
    boolean fits =
        days <= (Long.MAX_VALUE - micros) / MICROS_PER_DAY
            && days >= Long.MIN_VALUE / MICROS_PER_DAY;
    return fits ? days * MICROS_PER_DAY + micros : literal(text, from, to);
  }

  static Object zonedTimestamp(byte[] text, int from, int to) {
    if (isInfinite(text, to)) {
      return literal(text, from, to);
    }
    int dateEnd = dateEnd(text, from, to);
    int timeEnd = withoutEra(text, to) - UTC;
    require(text[timeEnd] == '+' && digits(0, text, timeEnd + 1, timeEnd + UTC) == 0);
    clock(text, dateEnd, timeEnd);
    if (isBc(text, to) || dateEnd - from != "2000-01-01".length()) {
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
    return text[to - 1] == 'C' && text[to - 2] == 'B' && text[to - 3] == ' ';
  }

  private static int withoutEra(byte[] text, int to) {
    return isBc(text, to) ? to - ERA : to;
  }

  private static int dateEnd(byte[] text, int from, int to) {
    int yearEnd = from + 4;
    while (yearEnd < to && text[yearEnd] != '-') {
      yearEnd++;
    }
    require(
        yearEnd <= from + YEAR_DIGITS && yearEnd + MONTH_AND_DAY <= to && text[yearEnd + 3] == '-');
    return yearEnd + MONTH_AND_DAY;
  }

  private static LocalDate day(byte[] text, int from, int to) {
    int end = dateEnd(text, from, to);
    int year = (int) digits(0, text, from, end - MONTH_AND_DAY);
    return LocalDate.of(
        isBc(text, to) ? 1 - year : year,
        (int) digits(0, text, end - 5, end - 3),
        (int) digits(0, text, end - 2, end));
  }

  /** Reads the time that follows a date. */
  private static long clock(byte[] text, int dateEnd, int to) {
    long micros = micros(text, dateEnd + 1, to);
    require(text[dateEnd] == ' ' && micros < MICROS_PER_DAY);
    return micros;
  }

  /** Reads {@code HH:MM:SS}, with up to six digits of fraction. */
  private static long micros(byte[] text, int from, int to) {
    int length = to - from;
    require(length == 8 || (length >= 10 && length <= 15 && text[from + 8] == '.'));
    long minutes = digits(0, text, from + 3, from + 5);
    long seconds = digits(0, text, from + 6, from + 8);
    long whole = (digits(0, text, from, from + 2) * 60 + minutes) * 60 + seconds;
    long value = digits(whole, text, from + 9, to);
    for (int i = Math.max(length, 9); i < 15; i++) {
      value *= 10;
    }
    require(text[from + 2] == ':' && text[from + 5] == ':');
    require(minutes < 60 && seconds < 60 && value <= MICROS_PER_DAY);
    return value;
  }
}
