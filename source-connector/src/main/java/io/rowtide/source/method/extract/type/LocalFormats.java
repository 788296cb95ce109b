package io.rowtide.source.method.extract.type;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Respells dates and numbers that are written as a table's settings say, in their plain forms. */
public final class LocalFormats {
  private static final Pattern POINT_NUMBER =
      Pattern.compile("-?[1-9]\\d{0,2}(,\\d{3})++(\\.\\d++)?");
  private static final Pattern COMMA_NUMBER =
      Pattern.compile("-?([1-9]\\d{0,2}(\\.\\d{3})++|\\d++)(,\\d++)?");

  private final @Nullable DateTimeFormatter dates;
  private final String separator;

  public LocalFormats(Optional<DateTimeFormatter> dates, String separator) {
    this.dates = dates.orElse(null);
    this.separator = separator;
  }

  /** Takes Sling's YYYY and DD for the year and the day. A day or month may have one digit. */
  public static Optional<DateTimeFormatter> datePattern(String typed) {
    if (typed.isEmpty()) {
      return Optional.empty();
    }
    String pattern =
        typed
            .replaceAll("[Yy]", "u")
            .replaceAll("(?i)(?<=^|[-/. ])dd(?=$|[-/., ])", "d")
            .replaceAll("(?<=^|[-/. ])MM(?=$|[-/., ])", "M")
            .replace("DD", "dd");
    try {
      DateTimeFormatter format =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern + (pattern.matches(".*[Hh].*") ? "" : "[ H:mm[:ss]]"))
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      LocalDate.from(format.parse(format.format(Instant.EPOCH.atOffset(ZoneOffset.UTC))));
      return Optional.of(format);
    } catch (IllegalArgumentException | DateTimeException malformed) {
      throw new IllegalArgumentException(
          "Write a pattern with a day, a month and a year, such as DD/MM/YYYY or MM/DD/YYYY hh:mm a. MM is the month, and mm the minute.");
    }
  }

  public static String separator(String typed) {
    return switch (typed.toLowerCase(Locale.ROOT)) {
      case "" -> "";
      case ".", "point" -> ".";
      case ",", "comma" -> ",";
      default -> throw new IllegalArgumentException("Write point or comma.");
    };
  }

  boolean knowsDates() {
    return dates != null;
  }

  boolean knowsNumbers() {
    return !separator.isEmpty();
  }

  /** The text as a parser of a type takes it. */
  String plain(String text, TextType type) {
    if (knowsDates() && type.isDate()) {
      return date(text);
    }
    return knowsNumbers() && (type.isExactNumber() || type.isFloat()) ? number(text) : text;
  }

  /** Any other text is returned as it is. */
  String date(String text) {
    if (dates == null || dates.parseUnresolved(text, new ParsePosition(0)) == null) {
      return text;
    }
    try {
      TemporalAccessor parsed = dates.parse(text);
      LocalTime time = parsed.query(TemporalQueries.localTime());
      ZoneOffset offset = parsed.query(TemporalQueries.offset());
      return time == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
          ? text
          : LocalDate.from(parsed)
              + (time == null ? "" : "T" + time + (offset == null ? "" : offset));
    } catch (DateTimeException other) {
      return text;
    }
  }

  /** Where the comma is the separator, no other text with a point can be read as a number. */
  String number(String text) {
    if (separator.equals(",")) {
      return COMMA_NUMBER.matcher(text).matches()
          ? text.replace(".", "").replace(',', '.')
          : text.replace('.', '_');
    }
    return knowsNumbers() && POINT_NUMBER.matcher(text).matches() ? text.replace(",", "") : text;
  }
}
