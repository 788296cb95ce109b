package io.rowtide.source.engine.sqlserver.types;

import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.NanoTimestamps;
import io.rowtide.source.read.CursorType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/**
 * A value as text that is the same in any session: as the server writes it, as a cell, and as a
 * parameter that compares as its column does.
 */
public final class SqlServerKeyText {
  private static final int HEX_PREFIX = "0x".length();

  private SqlServerKeyText() {}

  /** The SQL that writes a column's value. */
  public static String expression(String column, SqlServerDeclaredType type) {
    return switch (kind(type)) {
      case STRING, XML, JSON -> "CONVERT(nvarchar(max), %s)".formatted(column);
      case BYTES -> "CONVERT(varchar(max), CAST(%s AS varbinary(max)), 1)".formatted(column);
      // Style 3 keeps all 17 digits, and style 2 all four of money's decimals.
      case FLOAT32, FLOAT64 -> "CONVERT(varchar(50), CAST(%s AS float), 3)".formatted(column);
      case DECIMAL ->
          "CONVERT(varchar(50), %s%s)"
              .formatted(column, type.name().endsWith("money") ? ", 2" : "");
      case BOOLEAN, INT16, INT32, INT64, UUID -> "CONVERT(varchar(50), %s)".formatted(column);
      default -> "CONVERT(varchar(50), %s, 126)".formatted(column);
    };
  }

  public static Object cell(String text, ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> text.equals("1");
      case INT16 -> Short.valueOf(text);
      case INT32 -> Integer.valueOf(text);
      case INT64 -> Long.valueOf(text);
      case FLOAT32 -> (float) Double.parseDouble(text);
      case FLOAT64 -> Double.valueOf(text);
      case DECIMAL -> new BigDecimal(text).setScale(type.scale());
      case BYTES -> HexFormat.of().parseHex(text, HEX_PREFIX, text.length());
      case UUID -> text.toLowerCase(Locale.ROOT);
      case STRING, XML, JSON -> text;
      // Dates and times are in ISO 8601, which no language or date format affects.
      case DATE -> (int) LocalDate.parse(text).toEpochDay();
      case TIME -> LocalTime.parse(text).toNanoOfDay() / 1000;
      case NANO_TIME -> LocalTime.parse(text).toNanoOfDay();
      case TIMESTAMP -> CursorType.ticks(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC));
      case NANO_TIMESTAMP -> NanoTimestamps.cellOf(LocalDateTime.parse(text));
      case ZONED_TIMESTAMP -> ISO_OFFSET_DATE_TIME.format(OffsetDateTime.parse(text));
      default -> throw new IllegalArgumentException(type.kind() + " is no type of SQL Server's");
    };
  }

  /** Text that {@link #cell} and {@link #value} take. */
  public static String text(Object cell, Kind kind) {
    return switch (kind) {
      case BOOLEAN -> cell.equals(true) ? "1" : "0";
      case FLOAT32 -> Double.toString(((Float) cell).doubleValue());
      case BYTES -> "0x" + HexFormat.of().formatHex((byte[]) cell);
      case FLOAT64 -> cell.toString();
      // Its literals too must be in ISO 8601.
      case NANO_TIMESTAMP ->
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(NanoTimestamps.timeOf(cell));
      default -> CellText.of(cell, ColumnType.of(kind));
    };
  }

  /**
   * The SQL for a parameter. Text is sent as Unicode, which sorts in another order than a varchar
   * of the same collation, and its collation picks the code page to which it is cast.
   */
  public static String marker(SqlServerDeclaredType type) {
    return "CAST(?%s AS %s)"
        .formatted(type.collation().isEmpty() ? "" : " COLLATE " + type.collation(), type);
  }

  /** What to bind to a {@link #marker}. */
  public static Object value(String text, SqlServerDeclaredType type) {
    return switch (kind(type)) {
      case FLOAT32, FLOAT64 -> Double.valueOf(text);
      case BYTES -> HexFormat.of().parseHex(text, HEX_PREFIX, text.length());
      default -> text;
    };
  }

  private static Kind kind(SqlServerDeclaredType type) {
    return type.eventType().orElseThrow().kind();
  }
}
