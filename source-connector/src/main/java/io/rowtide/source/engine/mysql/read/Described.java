package io.rowtide.source.engine.mysql.read;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A table, view or query, as it was last described.
 *
 * @param from what follows FROM, but for the alias
 * @param filter the user's condition, if any
 */
public record Described(MySqlTable table, String from, String filter, Check check) {
  /** Tells whether the description holds, with a lock that keeps the answer true. */
  public interface Check {
    boolean isStillSo(Connection transaction) throws SQLException;
  }

  public static Described of(MySqlDatabase database, MySqlTable table, String filter) {
    String name = database.quote(table.shape().table());
    return new Described(
        table,
        name,
        filter,
        transaction -> {
          Sql.execute(transaction, "SELECT 1 FROM %s LIMIT 0".formatted(name));
          return table.hasSameColumns(transaction);
        });
  }
}
