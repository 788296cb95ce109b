package io.rowtide.source.engine;

import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to select one column, and how to read its cell from a JDBC result.
 *
 * @param expression lets the server do any converting, so that the driver's calendars and code
 *     pages play no part
 */
public record ColumnReader(String expression, CellReader cell) {
  /** Reads a cell from the row that a result stands on. */
  public interface CellReader {
    @Nullable Object read(ResultSet row, int index) throws SQLException, CharacterCodingException;
  }

  /** For an expression that gives the value as text. */
  public static ColumnReader parsing(String expression, Function<String, Object> parser) {
    return new ColumnReader(
        expression,
        (row, index) -> {
          String text = row.getString(index);
          return text == null ? null : parser.apply(text);
        });
  }
}
