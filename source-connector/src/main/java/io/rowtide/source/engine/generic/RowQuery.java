package io.rowtide.source.engine.generic;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A SELECT, and the values of its parameters.
 *
 * @param fromWhere its FROM and WHERE clauses
 * @param ending its ORDER BY and its limit
 */
record RowQuery(List<String> expressions, String fromWhere, String ending, List<Object> values) {
  String sql() {
    return "SELECT " + String.join(", ", expressions) + fromWhere + ending;
  }

  /** Each parameter has been bound. A limit that the URL sets on all results is lifted. */
  PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    try {
      Sql.bind(statement, values.toArray());
      if (statement.getMaxRows() != 0) {
        statement.setMaxRows(0);
      }
      return statement;
    } catch (SQLException failure) {
      statement.close();
      throw failure;
    }
  }

  /** Whether the database has more rows for it than so many, and yet gives just so many again. */
  boolean isCutAt(Connection connection, long rows) throws SQLException {
    try (PreparedStatement count = prepare(connection, "SELECT COUNT(*)" + fromWhere);
        ResultSet result = count.executeQuery()) {
      if (!result.next() || result.getLong(1) <= rows) {
        return false;
      }
    }
    try (PreparedStatement again = prepare(connection, sql());
        ResultSet result = again.executeQuery()) {
      long given = 0;
      while (given <= rows && result.next()) {
        given++;
      }
      return given == rows;
    }
  }
}
