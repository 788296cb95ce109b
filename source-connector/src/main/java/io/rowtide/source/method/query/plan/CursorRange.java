package io.rowtide.source.method.query.plan;

import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of cursor values as a user writes it. Both ends are included, and a day is all of it. */
public record CursorRange(String first, String last) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");
  private static final Pattern DAY = Pattern.compile("[1-8]\\d{3}-\\d\\d-\\d\\d");
  private static final Pattern RELATIVE = Pattern.compile("YESTERDAY|TODAY(?: *- *(\\d{1,5}))?");
  private static final String FORM =
      "Write one value, or the first and last with a comma between: whole numbers, dates such as 2023-01-31, times such as 2023-01-31 08:00, or today, yesterday and today-7. Years run from 1000 to 8999.";

  public static Optional<CursorRange> parse(String text) {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    String[] ends = text.toUpperCase(Locale.ROOT).split(",", -1);
    if (ends.length > 2) {
      throw new IllegalArgumentException(FORM);
    }
    return Optional.of(new CursorRange(ends[0].strip(), ends[ends.length - 1].strip()));
  }

  /** Throws {@link IllegalArgumentException} if it does not suit the column. */
  public CursorBounds on(CursorBounds column, ZonedDateTime now) {
    long from = ticks(first, false, column.cursorType(), now);
    long to = ticks(last, true, column.cursorType(), now);
    // One that runs from "today-7" to a fixed day is right to become empty in time.
    if (from >= to && !(RELATIVE.matcher(first).matches() && !RELATIVE.matcher(last).matches())) {
      throw new IllegalArgumentException("Its first value is after its last. Swap them.");
    }
    return column.between(from, Math.max(from, to));
  }

  private static long ticks(
      String text, boolean justAfter, CursorType cursorType, ZonedDateTime now) {
    int extra = justAfter ? 1 : 0;
    if (cursorType == CursorType.NUMBER) {
      if (!NUMBER.matcher(text).matches()) {
        throw new IllegalArgumentException(
            "The column holds whole numbers. Write the first and the last, such as 100,200.");
      }
      return Long.parseLong(text) + extra;
    }
    ZoneId zone = cursorType == CursorType.INSTANT ? now.getZone() : ZoneOffset.UTC;
    try {
      Optional<LocalDate> day = day(text, now.toLocalDate()).map(found -> found.plusDays(extra));
      if (day.isPresent()) {
        return cursorType == CursorType.DATE
            ? day.get().toEpochDay()
            : CursorType.ticks(day.get().atStartOfDay(zone).toInstant());
      } else if (cursorType == CursorType.DATE || !DAY.matcher(text).lookingAt()) {
        throw new IllegalArgumentException(
            "The column holds %s. %s"
                .formatted(cursorType == CursorType.DATE ? "dates" : "times", FORM));
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
      if (time instanceof ZonedDateTime && cursorType != CursorType.INSTANT) {
        throw new IllegalArgumentException("The column has no zone. Write its times without one.");
      }
      return extra
          + CursorType.ticks(
              (time instanceof LocalDateTime local ? local.atZone(zone) : (ZonedDateTime) time)
                  .toInstant());
    } catch (DateTimeException malformed) {
      throw new IllegalArgumentException(FORM);
    }
  }

  private static Optional<LocalDate> day(String text, LocalDate today) {
    Matcher relative = RELATIVE.matcher(text);
    if (relative.matches()) {
      String back = Objects.requireNonNullElse(relative.group(1), text.equals("TODAY") ? "0" : "1");
      return Optional.of(today.minusDays(Long.parseLong(back)));
    }
    return DAY.matcher(text).matches() ? Optional.of(LocalDate.parse(text)) : Optional.empty();
  }
}
