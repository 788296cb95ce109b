package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks the catalog about many objects at once. */
final class SqlServerObjectQuery {
  /** The server may find no plan for a list of many thousands. */
  private static final int LIST_IDS = 1000;

  private SqlServerObjectQuery() {}

  /** The query has %s for the list of ids, and gives an id in its first column. */
  static <T> Map<Integer, List<T>> query(
      Connection connection, String sql, Collection<Integer> ids, Sql.RowReader<T> reader)
      throws SQLException {
    List<String> all = ids.stream().sorted().map(String::valueOf).toList();
    Map<Integer, List<T>> found = new HashMap<>();
    for (int from = 0; from < all.size(); from += LIST_IDS) {
      String list = String.join(", ", all.subList(from, Math.min(all.size(), from + LIST_IDS)));
      found.putAll(Sql.grouped(connection, sql.formatted(list), row -> row.getInt(1), reader));
    }
    return found;
  }
}
