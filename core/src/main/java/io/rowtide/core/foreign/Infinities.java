package io.rowtide.core.foreign;

import io.rowtide.core.change.Literal;
import org.jspecify.annotations.Nullable;

/** What Debezium writes for infinite dates and timestamps. It depends on version and unit. */
public final class Infinities {
  public static final long LAST_TIMESTAMP = 9223372036825200000L;
  public static final long FIRST_TIMESTAMP = -9223372036832400000L;

  private static final int LAST_DATE = 2146033979;
  private static final int FIRST_DATE = -2147472691;
  private static final Literal POSITIVE = new Literal("infinity");
  private static final Literal NEGATIVE = new Literal("-infinity");

  private Infinities() {}

  static @Nullable Literal ofTimestamp(long value) {
    return of(
        value == LAST_TIMESTAMP || value == Long.MAX_VALUE,
        value == FIRST_TIMESTAMP || value == Long.MIN_VALUE);
  }

  static @Nullable Literal ofDate(int day) {
    return of(day >= LAST_DATE, day <= FIRST_DATE);
  }

  static @Nullable Literal ofText(String text) {
    return of(text.equals(POSITIVE.text()), text.equals(NEGATIVE.text()));
  }

  private static @Nullable Literal of(boolean positive, boolean negative) {
    return positive ? POSITIVE : negative ? NEGATIVE : null;
  }
}
