package io.rowtide.core.type;

import io.rowtide.core.change.Literal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The cells of {@link Kind#NANO_TIMESTAMP}. A count has room for the years 1677 to 2262 alone. */
public final class NanoTimestamps {
  private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);

  /** The ends are left out, since other consumers are given them in place of a literal. */
  private static final LocalDateTime FIRST = EPOCH.plusNanos(Long.MIN_VALUE + 1_000_000_000);

  private static final LocalDateTime LAST = EPOCH.plusNanos(Long.MAX_VALUE - 1);
  private static final DateTimeFormatter LITERAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSS", Locale.ROOT);

  private NanoTimestamps() {}

  /** A count, or else a literal. The time has at most seven digits after its seconds. */
  public static Object cellOf(LocalDateTime time) {
    return time.isBefore(FIRST) || time.isAfter(LAST)
        ? new Literal(LITERAL.format(time))
        : (Object) Duration.between(EPOCH, time).toNanos();
  }

  /** Throws {@code DateTimeException} for a literal of another form. */
  public static LocalDateTime timeOf(Object cell) {
    return cell instanceof Literal literal
        ? LocalDateTime.parse(literal.text().replace(' ', 'T'))
        : EPOCH.plusNanos((Long) cell);
  }
}
