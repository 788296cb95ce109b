package io.rowtide.source.engine.sqlserver.types;

import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.source.read.CursorType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Reads dates and times from ISO 8601, which no language or date format affects. */
final class SqlServerTimes {
  private SqlServerTimes() {}

  static Object cell(String text, Kind kind) {
    return switch (kind) {
      case DATE -> (int) LocalDate.parse(text).toEpochDay();
      case TIME -> LocalTime.parse(text).toNanoOfDay() / 1000;
      case NANO_TIME -> LocalTime.parse(text).toNanoOfDay();
      case TIMESTAMP -> CursorType.ticks(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC));
      case NANO_TIMESTAMP -> NanoTimestamps.cellOf(LocalDateTime.parse(text));
      case ZONED_TIMESTAMP -> ISO_OFFSET_DATE_TIME.format(OffsetDateTime.parse(text));
      default -> throw new IllegalArgumentException(kind + " is no time");
    };
  }
}
