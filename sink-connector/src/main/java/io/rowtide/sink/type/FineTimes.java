package io.rowtide.sink.type;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;

/** Times that are finer than a microsecond. */
public final class FineTimes {
  private FineTimes() {}

  static String text(Object cell, ColumnType type) {
    if (type.kind() == Kind.NANO_TIME) {
      return clock(LocalTime.ofNanoOfDay((Long) cell));
    }
    LocalDateTime time = NanoTimestamps.timeOf(cell);
    return time.toLocalDate() + " " + clock(time.toLocalTime());
  }

  /** With seven digits, or nine if it has them, so that texts sort as their times do. */
  private static String clock(LocalTime time) {
    String digits = Integer.toString(1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND));
    return Times.clock(time.toSecondOfDay() * Times.MICROS_PER_SECOND)
        + '.'
        + digits.substring(1, digits.endsWith("00") ? 8 : 10);
  }
}
