package io.rowtide.source.method.query.plan;

import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The length of a backfill's steps.
 *
 * @param unit null for a cursor of whole numbers
 */
public record BackfillStep(long count, @Nullable ChronoUnit unit) {
  private static final long MOST_STEPS = 100_000;
  private static final Pattern FORM =
      Pattern.compile(
          "([1-9]\\d{0,17})|([1-9]\\d{0,3}) *(h|d|w|m|y|(?:hour|day|week|month|year)s?)");

  public static Optional<BackfillStep> parse(String text) {
    Matcher form = FORM.matcher(text.toLowerCase(Locale.ROOT));
    if (text.isEmpty()) {
      return Optional.empty();
    } else if (!form.matches()) {
      throw new IllegalArgumentException(
          "Write a whole number, or for times a number of hours, days, weeks, months or years, such as 12h, 7d, 1w, 1m or 1y.");
    }
    return Optional.of(
        form.group(1) != null
            ? new BackfillStep(Long.parseLong(form.group(1)), null)
            : new BackfillStep(Long.parseLong(form.group(2)), unitOf(form.group(3))));
  }

  private static ChronoUnit unitOf(String word) {
    return switch (word.charAt(0)) {
      case 'h' -> ChronoUnit.HOURS;
      case 'd' -> ChronoUnit.DAYS;
      case 'w' -> ChronoUnit.WEEKS;
      case 'm' -> ChronoUnit.MONTHS;
      default -> ChronoUnit.YEARS;
    };
  }

  /** Throws {@link IllegalArgumentException} if it does not suit the range. */
  void check(CursorBounds range) {
    if ((unit == null) != (range.cursorType() == CursorType.NUMBER)
        || (range.cursorType() == CursorType.DATE && unit == ChronoUnit.HOURS)) {
      throw new IllegalArgumentException(
          "It does not suit the cursor's type. Write a number for a number, or such as 7d for a date or time.");
    } else if ((range.to() - range.from())
            / (after(range.from(), range.cursorType()) - range.from())
        > MOST_STEPS) {
      throw new IllegalArgumentException(
          "It would take over %s steps. Lengthen it.".formatted(MOST_STEPS));
    }
  }

  public long after(long ticks, CursorType cursorType) {
    if (unit == null) {
      return ticks + count;
    }
    return cursorType == CursorType.DATE
        ? LocalDate.ofEpochDay(ticks).plus(count, unit).toEpochDay()
        : CursorType.ticks(
            CursorType.instant(ticks).atZone(ZoneOffset.UTC).plus(count, unit).toInstant());
  }
}
