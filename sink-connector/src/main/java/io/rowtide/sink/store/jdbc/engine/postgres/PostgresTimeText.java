package io.rowtide.sink.store.jdbc.engine.postgres;

import static io.rowtide.core.type.CellText.MICROS_PER_DAY;
import static io.rowtide.core.type.CellText.MICROS_PER_SECOND;

import io.rowtide.sink.type.ExactTimes;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Dates and times as PostgreSQL reads them: it has no year 0 and no signed years, but BC. They go
 * straight into COPY's buffer, since a string for each would slow it.
 */
final class PostgresTimeText {

  private static final int FRACTION_DIGITS = 6;
  private static final Pattern YEAR_AND_REST = Pattern.compile("([+-]?\\d{4,9})(-.*)");

  private PostgresTimeText() {}

  static void date(int epochDay, PostgresCopyBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    day(date, out);
    era(date.getYear(), out);
  }

  static void time(long micros, PostgresCopyBuffer out) {
    long seconds = ExactTimes.requireTimeOfDay(micros) / MICROS_PER_SECOND;
    out.digits(seconds / 3600, 2);
    out.ascii(':');
    out.digits(seconds / 60 % 60, 2);
    out.ascii(':');
    out.digits(seconds % 60, 2);
    out.ascii('.');
    out.digits(micros % MICROS_PER_SECOND, FRACTION_DIGITS);
  }

  static void timestamp(long epochMicros, PostgresCopyBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochMicros, MICROS_PER_DAY));
    day(date, out);
    out.ascii(' ');
    time(Math.floorMod(epochMicros, MICROS_PER_DAY), out);
    era(date.getYear(), out);
  }

  static void zonedTimestamp(String iso, PostgresCopyBuffer out) {
    boolean oddYear = iso.startsWith("+") || iso.startsWith("-") || iso.startsWith("0000");
    Matcher parts = oddYear ? YEAR_AND_REST.matcher(iso) : null;
    if (parts == null || !parts.matches()) {
      out.text(ExactTimes.requireMicros(iso));
      return;
    }
    int year = Integer.parseInt(parts.group(1));
    year(year, out);
    out.text(ExactTimes.requireMicros(parts.group(2).replace('T', ' ')));
    era(year, out);
  }

  private static void day(LocalDate date, PostgresCopyBuffer out) {
    year(date.getYear(), out);
    out.ascii('-');
    out.digits(date.getMonthValue(), 2);
    out.ascii('-');
    out.digits(date.getDayOfMonth(), 2);
  }

  private static void year(int year, PostgresCopyBuffer out) {
    out.digits(year > 0 ? year : 1L - year, 4);
  }

  private static void era(int year, PostgresCopyBuffer out) {
    if (year <= 0) {
      out.text(" BC");
    }
  }
}
