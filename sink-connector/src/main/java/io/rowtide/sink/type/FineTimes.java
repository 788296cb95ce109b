package io.rowtide.sink.type;

import static io.rowtide.core.type.CellText.MICROS_PER_SECOND;

import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.sink.fault.UnsupportedValueException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;

/** Times that have a seventh digit after their seconds, or an offset of their own. */
public final class FineTimes {
  private FineTimes() {}

  /** Whether some targets have no type that keeps all of a value. */
  static boolean includes(ColumnType type) {
    return type.kind() == Kind.NANO_TIME
        || type.kind() == Kind.NANO_TIMESTAMP
        || type.hasOwnOffset();
  }

  /** The kind that is left of one, once it is in whole microseconds and any offset is UTC's. */
  static Kind coarse(Kind kind) {
    return switch (kind) {
      case NANO_TIME -> Kind.TIME;
      case NANO_TIMESTAMP -> Kind.TIMESTAMP;
      default -> kind;
    };
  }

  /** A value of that kind. In a key, cutting digits could make two rows one. */
  static Object cut(Object cell, ColumnType type, boolean inKey) {
    Instant time;
    try {
      time =
          switch (type.kind()) {
            case NANO_TIME -> Instant.EPOCH.plusNanos((Long) cell);
            case NANO_TIMESTAMP -> NanoTimestamps.timeOf(cell).toInstant(ZoneOffset.UTC);
            default -> OffsetDateTime.parse((String) cell).toInstant();
          };
    } catch (DateTimeException | ClassCastException malformed) {
      throw UnsupportedValueException.literal(type);
    }
    Instant whole = time.truncatedTo(ChronoUnit.MICROS);
    if (inKey && !whole.equals(time)) {
      throw new UnsupportedValueException(
          "holds a time finer than a microsecond, and is in the key");
    }
    return type.kind() == Kind.ZONED_TIMESTAMP
        ? whole.toString()
        : (Object) ExactTimes.micros(whole);
  }

  static String text(Object cell, ColumnType type) {
    if (type.kind() == Kind.NANO_TIME) {
      return clock(LocalTime.ofNanoOfDay((Long) cell));
    }
    return text(NanoTimestamps.timeOf(cell));
  }

  public static String text(LocalDateTime time) {
    return time.toLocalDate() + " " + clock(time.toLocalTime());
  }

  /** With seven digits, or nine if it has them, so that texts sort as their times do. */
  private static String clock(LocalTime time) {
    String digits = Integer.toString(1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND));
    return CellText.clock(time.toSecondOfDay() * MICROS_PER_SECOND)
        + '.'
        + digits.substring(1, digits.endsWith("00") ? 8 : 10);
  }
}
