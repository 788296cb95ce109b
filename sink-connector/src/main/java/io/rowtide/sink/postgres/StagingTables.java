package io.rowtide.sink.postgres;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * A session's temporary tables. Each is kept for the next batch with the same columns, since making
 * one for every batch would bloat the catalog.
 */
final class StagingTables {
  private static final int MOST_KEPT = 32;

  private final Connection connection;
  private final Map<String, String> byColumns = new HashMap<>();
  private long made;

  StagingTables(Connection connection) {
    this.connection = connection;
  }

  /** The name of an empty table with these column definitions. */
  String empty(String columns) throws SQLException {
    if (byColumns.size() >= MOST_KEPT && !byColumns.containsKey(columns)) {
      Sql.execute(connection, "DISCARD TEMP");
      byColumns.clear();
    }
    String name = byColumns.computeIfAbsent(columns, unused -> "pg_temp._rowtide_stage_" + made++);
    // A rollback may have undone its creation.
    Sql.execute(
        connection,
        "CREATE TEMPORARY TABLE IF NOT EXISTS %1$s (%2$s); TRUNCATE %1$s".formatted(name, columns));
    return name;
  }
}
