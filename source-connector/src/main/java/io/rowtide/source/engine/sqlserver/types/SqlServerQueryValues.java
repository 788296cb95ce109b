package io.rowtide.source.engine.sqlserver.types;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.ColumnReader;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** How a query reads a column of each type. */
public final class SqlServerQueryValues {
  private static final int MOST_UNITS = 4000;

  private SqlServerQueryValues() {}

  public static ColumnReader reader(String column, SqlServerDeclaredType type) {
    ColumnType event = type.eventType().orElseThrow();
    Kind kind = event.kind();
    return switch (kind) {
      case BOOLEAN ->
          new ColumnReader(column, (row, index) -> unlessNull(row.getBoolean(index), row));
      case INT16 -> new ColumnReader(column, (row, index) -> unlessNull(row.getShort(index), row));
      case INT32 -> new ColumnReader(column, (row, index) -> unlessNull(row.getInt(index), row));
      case INT64 -> new ColumnReader(column, (row, index) -> unlessNull(row.getLong(index), row));
      case FLOAT32 ->
          new ColumnReader(column, (row, index) -> unlessNull(row.getFloat(index), row));
      case FLOAT64 ->
          new ColumnReader(column, (row, index) -> unlessNull(row.getDouble(index), row));
      case DECIMAL ->
          new ColumnReader(
              column,
              (row, index) -> {
                BigDecimal value = row.getBigDecimal(index);
                return value == null ? null : value.setScale(event.scale());
              });
      case BYTES ->
          new ColumnReader(
              type.name().contains("binary")
                  ? column
                  : "CAST(%s AS varbinary(%s))"
                      .formatted(column, type.isRowVersion() ? "8" : "max"),
              ResultSet::getBytes);
      case STRING, XML, JSON ->
          new ColumnReader(
              utf16(column, kind == Kind.STRING ? type.units() : Integer.MAX_VALUE),
              SqlServerQueryValues::text);
      default ->
          ColumnReader.parsing(
              SqlServerKeyText.expression(column, type),
              text -> SqlServerKeyText.cell(text, event));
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
