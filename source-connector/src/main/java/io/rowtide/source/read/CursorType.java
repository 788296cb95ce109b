package io.rowtide.source.read;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** The kinds of column that can be a cursor. Their values are counted in whole ticks. */
public enum CursorType {
  NUMBER,
  /** Days since 1970. */
  DATE,
  /** Microseconds since 1970, in whatever zone the application writes. */
  TIMESTAMP,
  /** Microseconds since 1970 in UTC. */
  INSTANT;

  public static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Every engine reads the text of a time from the year 1000 on. */
  private static final long FIRST_DAY = LocalDate.of(1000, 1, 1).toEpochDay();

  private static final BigDecimal LOWEST = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal HIGHEST = BigDecimal.valueOf(Long.MAX_VALUE);

  public static Optional<CursorType> of(ColumnType type) {
    return Optional.ofNullable(
        switch (type.kind()) {
          case INT16, INT32, INT64 -> NUMBER;
          case DECIMAL -> type.scale() == 0 ? NUMBER : null;
          case DATE -> DATE;
          case TIMESTAMP, NANO_TIMESTAMP -> TIMESTAMP;
          case ZONED_TIMESTAMP -> INSTANT;
          default -> null;
        });
  }

  /** A cell that no count can hold, such as infinity or a zero date, is at one end of the range. */
  public static long ticks(Object cell, Kind kind) {
    if (kind == Kind.NANO_TIMESTAMP) {
      return ticks(NanoTimestamps.timeOf(cell).toInstant(ZoneOffset.UTC));
    } else if (cell instanceof Literal literal) {
      return literal.text().matches("(?s)[-0].*") ? Long.MIN_VALUE : Long.MAX_VALUE;
    } else if (cell instanceof BigDecimal decimal) {
      return decimal.max(LOWEST).min(HIGHEST).longValue();
    } else if (cell instanceof String text) {
      return text.startsWith("+") ? Long.MAX_VALUE : ticks(Instant.parse(text));
    }
    return ((Number) cell).longValue();
  }

  public static long ticks(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  public static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  /** Whether a lower bound is too low to be worth writing, or to be understood. */
  boolean isBottom(long ticks) {
    return switch (this) {
      case NUMBER -> ticks == Long.MIN_VALUE;
      case DATE -> ticks < FIRST_DAY;
      case TIMESTAMP, INSTANT -> ticks < FIRST_DAY * MICROS_PER_DAY;
    };
  }

  /** A whole number, or ISO 8601. */
  public String text(long ticks) {
    return switch (this) {
      case NUMBER -> Long.toString(ticks);
      case DATE -> LocalDate.ofEpochDay(ticks).toString();
      case TIMESTAMP -> CellText.of(ticks, ColumnType.of(Kind.TIMESTAMP));
      case INSTANT -> instant(ticks).toString();
    };
  }
}
