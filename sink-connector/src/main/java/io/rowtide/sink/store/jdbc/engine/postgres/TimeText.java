package io.rowtide.sink.store.jdbc.engine.postgres;

import static io.rowtide.sink.type.Times.MICROS_PER_DAY;
import static io.rowtide.sink.type.Times.MICROS_PER_SECOND;

import io.rowtide.sink.fault.Unfit;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times as PostgreSQL reads them. It has no year 0 and no signed years, but BC. */
final class TimeText {

  private static final int FRACTION_DIGITS = 6;
  private static final Pattern YEAR_AND_REST = Pattern.compile("([+-]?\\d{4,9})(-.*)");

  private TimeText() {}

  static void date(int epochDay, CopyBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    day(date, out);
    era(date.getYear(), out);
  }

  static void time(long micros, CopyBuffer out) {
    if (micros < 0 || micros > MICROS_PER_DAY) {
      throw new Unfit("holds a time outside 00:00 to 24:00");
    }
    long seconds = micros / MICROS_PER_SECOND;
    out.digits(seconds / 3600, 2);
    out.ascii(':');
    out.digits(seconds / 60 % 60, 2);
    out.ascii(':');
    out.digits(seconds % 60, 2);
    out.ascii('.');
    out.digits(micros % MICROS_PER_SECOND, FRACTION_DIGITS);
  }

  static void timestamp(long epochMicros, CopyBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochMicros, MICROS_PER_DAY));
    day(date, out);
    out.ascii(' ');
    time(Math.floorMod(epochMicros, MICROS_PER_DAY), out);
    era(date.getYear(), out);
  }

  static void zonedTimestamp(String iso, CopyBuffer out) {
    boolean oddYear = iso.startsWith("+") || iso.startsWith("-") || iso.startsWith("0000");
    Matcher parts = oddYear ? YEAR_AND_REST.matcher(iso) : null;
    if (parts == null || !parts.matches()) {
      iso(iso, out);
      return;
    }
    int year = Integer.parseInt(parts.group(1));
    year(year, out);
    iso(parts.group(2).replace('T', ' '), out);
    era(year, out);
  }

  /** Passes ISO 8601 on, unless the server would round its seconds. */
  static void iso(String text, CopyBuffer out) {
    int point = text.lastIndexOf('.');
    for (int i = point + 1; point >= 0 && i < text.length(); i++) {
      char digit = text.charAt(i);
      if (digit < '0' || digit > '9') {
        break;
      } else if (i > point + FRACTION_DIGITS && digit != '0') {
        throw new Unfit("holds a time finer than a microsecond");
      }
    }
    out.text(text);
  }

  private static void day(LocalDate date, CopyBuffer out) {
    year(date.getYear(), out);
    out.ascii('-');
    out.digits(date.getMonthValue(), 2);
    out.ascii('-');
    out.digits(date.getDayOfMonth(), 2);
  }

  private static void year(int year, CopyBuffer out) {
    out.digits(year > 0 ? year : 1L - year, 4);
  }

  private static void era(int year, CopyBuffer out) {
    if (year <= 0) {
      out.text(" BC");
    }
  }
}
