package io.rowtide.core.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One-line JDBC calls, for statements with small results. */
public final class Sql {
  /** Reads the row that a result set stands on. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private Sql() {}

  /** Runs SQL as it is, so a question mark or brace in a quoted name is only that. */
  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  public static int update(Connection connection, String sql, @Nullable Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      return statement.executeUpdate();
    }
  }

  public static <T> List<T> list(
      Connection connection, String sql, RowReader<T> reader, @Nullable Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> result = new ArrayList<>();
        while (rows.next()) {
          result.add(reader.read(rows));
        }
        return result;
      }
    }
  }

  /** The rows under their keys, for a result in which no two have the same. */
  public static <K, T> Map<K, T> map(
      Connection connection,
      String sql,
      RowReader<K> key,
      RowReader<T> reader,
      @Nullable Object... values)
      throws SQLException {
    Map<K, T> rows = new LinkedHashMap<>();
    grouped(connection, sql, key, reader, values)
        .forEach((id, group) -> rows.put(id, group.get(0)));
    return rows;
  }

  /** The rows under their keys, both in the order of the result. */
  public static <K, T> Map<K, List<T>> grouped(
      Connection connection,
      String sql,
      RowReader<K> key,
      RowReader<T> reader,
      @Nullable Object... values)
      throws SQLException {
    Map<K, List<T>> groups = new LinkedHashMap<>();
    list(
        connection,
        sql,
        row ->
            groups
                .computeIfAbsent(key.read(row), unused -> new ArrayList<>())
                .add(reader.read(row)),
        values);
    return groups;
  }

  /** The first row, if there is one. */
  public static <T> Optional<T> first(
      Connection connection, String sql, RowReader<T> reader, @Nullable Object... values)
      throws SQLException {
    return list(connection, sql, reader, values).stream().findFirst();
  }

  /** The first row of a query that always has one. */
  public static <T> T one(
      Connection connection, String sql, RowReader<T> reader, @Nullable Object... values)
      throws SQLException {
    return list(connection, sql, reader, values).get(0);
  }

  /** The first column of a query that always has a row. */
  public static String text(Connection connection, String sql, @Nullable Object... values)
      throws SQLException {
    return one(connection, sql, row -> row.getString(1), values);
  }

  /** The first column of each row. */
  public static List<String> texts(Connection connection, String sql, @Nullable Object... values)
      throws SQLException {
    return list(connection, sql, row -> row.getString(1), values);
  }

  /** The first column of a query that always has a row. NULL is false. */
  public static boolean isTrue(Connection connection, String sql, @Nullable Object... values)
      throws SQLException {
    return one(connection, sql, row -> row.getBoolean(1), values);
  }

  public static boolean exists(Connection connection, String sql, @Nullable Object... values)
      throws SQLException {
    return first(connection, sql, row -> true, values).isPresent();
  }

  public static void bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }
}
