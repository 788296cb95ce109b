package io.rowtide.sink.store.jdbc.engine.mysql;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds encoded cells by their types' own setters. For setObject, a driver tries each in turn. */
final class MySqlParameters {
  private MySqlParameters() {}

  static void bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value instanceof Long || value instanceof Integer || value instanceof Short) {
        statement.setLong(i + 1, ((Number) value).longValue());
      } else {
        bind(statement, i + 1, value, value);
      }
    }
  }

  /**
   * Binds rows as a batch. MariaDB's driver begins another request at each row in which a parameter
   * changes its type, so a NULL is given that of its column. Only a decimal NULL can be a number.
   */
  static void bindBatch(PreparedStatement statement, List<@Nullable Object> values, int width)
      throws SQLException {
    @Nullable Object[] samples = new Object[width];
    for (int start = 0; start < values.size(); start += width) {
      for (int column = 0; column < width; column++) {
        Object value = values.get(start + column);
        samples[column] = value == null ? samples[column] : value;
        bind(statement, column + 1, value, samples[column]);
      }
      statement.addBatch();
    }
  }

  private static void bind(
      PreparedStatement statement, int index, @Nullable Object value, @Nullable Object sample)
      throws SQLException {
    if (sample instanceof Number) {
      statement.setBigDecimal(
          index,
          value == null || value instanceof BigDecimal
              ? (BigDecimal) value
              : BigDecimal.valueOf(((Number) value).longValue()));
    } else if (sample instanceof byte[]) {
      statement.setBytes(index, (byte[]) value);
    } else {
      statement.setString(index, (String) value);
    }
  }
}
