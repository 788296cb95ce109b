package io.rowtide.core.foreign;

import io.rowtide.core.change.Literal;
import org.jspecify.annotations.Nullable;

/** The numbers that Debezium writes for infinite dates and timestamps. */
public final class Infinities {
  /** The same in milliseconds and in microseconds. */
  public static final long LAST_TIMESTAMP = 9223372036825200000L;

  public static final long FIRST_TIMESTAMP = -9223372036832400000L;

  static final Literal POSITIVE = new Literal("infinity");
  static final Literal NEGATIVE = new Literal("-infinity");

  private Infinities() {}

  static @Nullable Literal ofTimestamp(long value) {
    return value == LAST_TIMESTAMP ? POSITIVE : value == FIRST_TIMESTAMP ? NEGATIVE : null;
  }
}
