package io.rowtide.source.partition;

import io.rowtide.source.read.CursorType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.OptionalLong;

/** Reads a partition's bound, as a catalog prints it. */
public final class BoundText {
  /** A time with no offset is counted as if it were in UTC, as its column's values are. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd[ HH:mm:ss[")
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 6, true)
          .appendPattern("][")
          .appendOffset("+HH:mm:ss", "Z")
          .appendPattern("]]")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private BoundText() {}

  /** Empty unless it is plainly a value of the type. Infinity, or a year before Christ, is not. */
  public static OptionalLong ticks(String literal, CursorType type) {
    String text = literal.strip().replaceFirst("^'(.*)'$", "$1");
    try {
      long ticks =
          switch (type) {
            case NUMBER -> Long.parseLong(text);
            case DATE -> LocalDate.parse(text).toEpochDay();
            case TIMESTAMP, INSTANT ->
                CursorType.ticks(OffsetDateTime.parse(text, TIME).toInstant());
          };
      return ticks == Long.MIN_VALUE || ticks >= Long.MAX_VALUE - 1
          ? OptionalLong.empty()
          : OptionalLong.of(ticks);
    } catch (NumberFormatException | DateTimeException unusual) {
      return OptionalLong.empty();
    }
  }
}
