package io.rowtide.source.engine;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import java.lang.reflect.Constructor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Reads the rows of a catalog query as records. The query selects the record's components in their
 * order, with a schema and a name for each {@link TableId}.
 */
public final class CatalogRows {
  private CatalogRows() {}

  public static <R extends Record> Sql.RowReader<R> as(Class<R> type) {
    return reader(type, 1);
  }

  /** For a query whose first column is the key by which its rows are grouped. */
  public static <R extends Record> Sql.RowReader<R> afterKey(Class<R> type) {
    return reader(type, 2);
  }

  /** The record must have no constructor but its canonical one. */
  private static <R> Sql.RowReader<R> reader(Class<R> type, int firstColumn) {
    Constructor<?> constructor = type.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    Class<?>[] components = constructor.getParameterTypes();
    return row -> {
      Object[] values = new Object[components.length];
      int column = firstColumn;
      for (int i = 0; i < values.length; i++) {
        values[i] = value(row, column, components[i]);
        column += components[i] == TableId.class ? 2 : 1;
      }
      try {
        return type.cast(constructor.newInstance(values));
      } catch (ReflectiveOperationException failure) {
        throw new LinkageError("Cannot make a " + type, failure);
      }
    };
  }

  private static Object value(ResultSet row, int column, Class<?> type) throws SQLException {
    return switch (type.getSimpleName()) {
      case "String" -> row.getString(column);
      case "char" -> row.getString(column).charAt(0);
      case "boolean" -> row.getBoolean(column);
      case "int" -> row.getInt(column);
      case "long" -> row.getLong(column);
      case "double" -> row.getDouble(column);
      case "List" -> List.of((Object[]) row.getArray(column).getArray());
      case "TableId" -> new TableId(row.getString(column), row.getString(column + 1));
      default -> throw new IllegalArgumentException("No column can be read as " + type);
    };
  }
}
