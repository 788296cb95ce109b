package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * Runs the catalog queries that each transaction asks. They take longer to plan than to run, so
 * they keep their plans, which the session forbids to the statements that touch a mirror.
 */
final class PostgresCatalogQueries {
  static final String PLANS_EACH_TIME = "plan_cache_mode = force_custom_plan";

  private PostgresCatalogQueries() {}

  /** A query as {@link #one} takes it. It is still one round trip. */
  static String keepingPlan(String query) {
    return "SET LOCAL plan_cache_mode = force_generic_plan; %s; SET LOCAL %s"
        .formatted(query, PLANS_EACH_TIME);
  }

  /** The first row of a query that always has one. */
  static <T> T one(Connection connection, String query, Sql.RowReader<T> reader, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      Sql.bind(statement, values);
      statement.execute();
      statement.getMoreResults();
      try (ResultSet rows = statement.getResultSet()) {
        rows.next();
        return reader.read(rows);
      }
    }
  }
}
