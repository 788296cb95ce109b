package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The option {@code max text repl size}. Once a table is captured, the application's own write of a
 * longer value to it fails.
 */
final class SqlServerTextLimit {
  private static final String LIMIT =
      "SELECT CAST(c.value_in_use AS int) FROM sys.configurations c WHERE c.name = 'max text repl size (B)'";
  private static final int DEFAULT_BYTES = 65_536;

  private SqlServerTextLimit() {}

  /** A capture instance takes in every column, even one that the connector leaves out. */
  static boolean appliesTo(SqlServerTable table) {
    return table.entry().columns().stream().anyMatch(column -> column.type().isLarge());
  }

  /** What the limit does and how to lift it; empty if there is none. */
  static Optional<String> warning(Connection connection) throws SQLException {
    int bytes = Sql.first(connection, LIMIT, row -> row.getInt(1)).orElse(DEFAULT_BYTES);
    return bytes < 0 || bytes == Integer.MAX_VALUE
        ? Optional.empty()
        : Optional.of(
            "The server's max text repl size is %s, so it fails any write of a value of more bytes to a captured table. %s"
                .formatted(bytes, SqlServerHost.of(connection).liftTextLimit()));
  }
}
