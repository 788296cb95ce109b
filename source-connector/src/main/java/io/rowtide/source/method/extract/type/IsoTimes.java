package io.rowtide.source.method.extract.type;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times in ISO order, with a space or a T between them. They are read by hand, since
 * java.time's parsers would take most of a load's time.
 */
final class IsoTimes {
  /**
   * What a text says.
   *
   * @param micros since midnight; negative if it has no time
   * @param offset in seconds; null if it has none
   */
  record Moment(long day, long micros, @Nullable Integer offset) {
    TextType type() {
      return micros < 0
          ? TextType.DATE
          : offset == null ? TextType.TIMESTAMP : TextType.TIMESTAMPTZ;
    }

    long epochMicros() {
      return Math.addExact(
          Math.multiplyExact(day, CellText.MICROS_PER_DAY),
          Math.max(0, micros) - (offset == null ? 0 : offset * CellText.MICROS_PER_SECOND));
    }
  }

  private static final int USUAL_YEAR_DIGITS = 4;

  private final String text;
  private int at;
  private boolean failed;

  private IsoTimes(String text) {
    this.text = text;
  }

  /** Null unless it is a real date, of a year from 1 to 9999, to the microsecond at most. */
  static @Nullable Moment usual(String text) {
    boolean may = text.length() >= 10 && text.charAt(4) == '-' && text.charAt(0) > '-';
    return may && !text.startsWith("0000") ? new IsoTimes(text).moment() : null;
  }

  static Object date(String text) {
    return read(text, TextType.DATE, moment -> Math.toIntExact(moment.day()));
  }

  static Object timestamp(String text) {
    return read(text, TextType.TIMESTAMP, Moment::epochMicros);
  }

  static Object instant(String text) {
    return read(text, TextType.TIMESTAMPTZ, moment -> utcText(moment.epochMicros()));
  }

  /** As Instant.toString has it, in a third of the time. LocalDateTime leaves out zero seconds. */
  private static String utcText(long micros) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            Math.floorDiv(micros, CellText.MICROS_PER_SECOND),
            (int) Math.floorMod(micros, CellText.MICROS_PER_SECOND) * 1000,
            ZoneOffset.UTC);
    return time + (time.getSecond() == 0 && time.getNano() == 0 ? ":00Z" : "Z");
  }

  static Object time(String text) {
    IsoTimes reader = new IsoTimes(text.strip());
    long micros = reader.clock(24);
    if (reader.failed || reader.at < reader.text.length() || micros > CellText.MICROS_PER_DAY) {
      throw new IllegalArgumentException();
    }
    return micros;
  }

  /** A date will do for a timestamp, and a timestamp at midnight for a date. */
  private static Object read(String text, TextType type, Function<Moment, Object> cell) {
    if (text.equals("infinity") || text.equals("-infinity")) {
      return new Literal(text);
    }
    Moment moment = new IsoTimes(text.strip()).moment();
    if (moment == null
        || (moment.offset() != null) != type.equals(TextType.TIMESTAMPTZ)
        || (moment.micros() > 0 && type.equals(TextType.DATE))) {
      throw new IllegalArgumentException();
    }
    return cell.apply(moment);
  }

  private @Nullable Moment moment() {
    int sign = skip('-') ? -1 : 1;
    skip('+');
    int year = sign * digits(Math.max(USUAL_YEAR_DIGITS, Math.min(7, text.indexOf('-', at) - at)));
    int month = after('-', 1, 12);
    int day = after('-', 1, 31);
    if (failed || day > Month.of(month).length(Year.isLeap(year))) {
      return null;
    }
    long micros = skip('T') || skip(' ') ? clock(23) : -1;
    Integer offset = micros >= 0 && at < text.length() ? offset() : null;
    return failed || at < text.length()
        ? null
        : new Moment(LocalDate.of(year, month, day).toEpochDay(), micros, offset);
  }

  private long clock(int lastHour) {
    int hour = digits(2);
    failed |= hour > lastHour;
    long seconds = hour * 3600L + after(':', 0, 59) * 60L;
    long fraction = 0;
    if (isAt(':')) {
      seconds += after(':', 0, 59);
      if (skip('.')) {
        long unit = CellText.MICROS_PER_SECOND;
        do {
          int digit = digits(1);
          unit /= 10;
          fraction += digit * unit;
          failed |= unit == 0 && digit > 0;
        } while (!failed && at < text.length() && Character.isDigit(text.charAt(at)));
      }
    }
    return seconds * CellText.MICROS_PER_SECOND + fraction;
  }

  private int offset() {
    if (skip('Z')) {
      return 0;
    }
    int sign = isAt('-') ? -1 : 1;
    int seconds = after(sign < 0 ? '-' : '+', 0, 18) * 3600;
    if (at < text.length()) {
      skip(':');
      int minutes = digits(2);
      failed |= minutes > 59;
      seconds += minutes * 60;
    }
    return sign * seconds;
  }

  /** Two digits after a separator. */
  private int after(char separator, int least, int most) {
    failed |= !skip(separator);
    int value = digits(2);
    failed |= value < least || value > most;
    return value;
  }

  private int digits(int count) {
    int value = 0;
    for (int end = at + count; at < end; at++) {
      int digit = at < text.length() ? text.charAt(at) - '0' : -1;
      failed |= digit < 0 || digit > 9;
      value = value * 10 + digit;
    }
    return value;
  }

  private boolean isAt(char wanted) {
    return at < text.length() && text.charAt(at) == wanted;
  }

  private boolean skip(char wanted) {
    boolean found = isAt(wanted);
    at += found ? 1 : 0;
    return found;
  }
}
