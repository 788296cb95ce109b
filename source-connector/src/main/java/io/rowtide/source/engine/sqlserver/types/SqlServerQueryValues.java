package io.rowtide.source.engine.sqlserver.types;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * How to select a column and read its cell. The server does the converting, so that the driver's
 * calendars and code pages play no part.
 */
public record SqlServerQueryValues(String expression, Reader reader) {
  /** Reads a cell from the row that a result stands on. */
  public interface Reader {
    @Nullable Object read(ResultSet row, int index) throws SQLException, CharacterCodingException;
  }

  private static final int MOST_UNITS = 4000;

  public static SqlServerQueryValues of(String column, SqlServerDeclaredType type) {
    ColumnType event = type.eventType().orElseThrow();
    Kind kind = event.kind();
    return switch (kind) {
      case BOOLEAN ->
          new SqlServerQueryValues(column, (row, index) -> unlessNull(row.getBoolean(index), row));
      case INT16 ->
          new SqlServerQueryValues(column, (row, index) -> unlessNull(row.getShort(index), row));
      case INT32 ->
          new SqlServerQueryValues(column, (row, index) -> unlessNull(row.getInt(index), row));
      case INT64 ->
          new SqlServerQueryValues(column, (row, index) -> unlessNull(row.getLong(index), row));
      case FLOAT32 ->
          new SqlServerQueryValues(column, (row, index) -> unlessNull(row.getFloat(index), row));
      case FLOAT64 ->
          new SqlServerQueryValues(column, (row, index) -> unlessNull(row.getDouble(index), row));
      case DECIMAL ->
          new SqlServerQueryValues(
              column,
              (row, index) -> {
                BigDecimal value = row.getBigDecimal(index);
                return value == null ? null : value.setScale(event.scale());
              });
      case BYTES ->
          new SqlServerQueryValues(
              type.name().contains("binary")
                  ? column
                  : "CAST(%s AS varbinary(%s))"
                      .formatted(column, type.isRowVersion() ? "8" : "max"),
              ResultSet::getBytes);
      case STRING, XML, JSON ->
          new SqlServerQueryValues(
              utf16(column, kind == Kind.STRING ? type.units() : Integer.MAX_VALUE),
              SqlServerQueryValues::text);
      default ->
          new SqlServerQueryValues(
              SqlServerKeyText.expression(column, type),
              (row, index) -> {
                String text = row.getString(index);
                return text == null ? null : SqlServerKeyText.cell(text, event);
              });
    };
  }

  private static String utf16(String column, int units) {
    boolean fits = units > 0 && units <= MOST_UNITS;
    return "CAST(CAST(%s AS nvarchar(%s)) AS varbinary(%s))"
        .formatted(column, fits ? units : "max", fits ? 2 * units : "max");
  }

  /** An nvarchar can hold half of a surrogate pair, which the driver would replace unasked. */
  private static @Nullable Object text(ResultSet row, int index)
      throws SQLException, CharacterCodingException {
    byte[] bytes = row.getBytes(index);
    return bytes == null ? null : UTF_16LE.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
  }

  private static @Nullable Object unlessNull(Object value, ResultSet row) throws SQLException {
    return row.wasNull() ? null : value;
  }
}
