package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/**
 * A session's temporary tables. Each is kept for the next batch with the same columns, since making
 * one for every batch would bloat the catalog. Behind a pooler the session is ours for only one
 * transaction, and so is the table.
 */
final class PostgresStagingTables {
  private static final int MOST_KEPT = 32;

  private final Connection connection;
  private final boolean pooled;
  private final Set<String> kept = new HashSet<>();

  PostgresStagingTables(Connection connection) {
    this.connection = connection;
    pooled = PostgresDatabase.isPooled(connection);
  }

  /** The name of an empty table with these column definitions. */
  String empty(String columns) throws SQLException {
    String name = "pg_temp._rowtide_stage_" + Digest.hex(24, columns);
    if (!pooled && kept.add(name) && kept.size() > MOST_KEPT) {
      Sql.execute(connection, "DISCARD TEMP");
      kept.retainAll(Set.of(name));
    }
    // A rollback may have undone its creation.
    Sql.execute(
        connection,
        "CREATE TEMPORARY TABLE IF NOT EXISTS %1$s (%2$s)%3$s; TRUNCATE %1$s"
            .formatted(name, columns, pooled ? " ON COMMIT DROP" : ""));
    return name;
  }
}
