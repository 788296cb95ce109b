package io.rowtide.source.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the partitions that may have been attached with rows, which the log never carried. */
final class PostgresAttachedPartitions {
  private final Connection connection;

  /** The answer at first sight: rows that come later do come through the log. */
  private Map<Long, Boolean> hadRows = Map.of();

  PostgresAttachedPartitions(Connection connection) {
    this.connection = connection;
  }

  Set<Long> among(List<PostgresCatalogTable> tables) throws SQLException {
    Map<Long, Boolean> answers = new HashMap<>();
    Set<Long> filled = new HashSet<>();
    for (PostgresCatalogTable leaf :
        tables.stream().flatMap(table -> table.leaves().stream()).toList()) {
      // ATTACH PARTITION rewrites every column's row, so one that is untouched rules it out.
      if (leaf.columns().stream().noneMatch(Attribute::original)) {
        long oid = leaf.relation().oid();
        Boolean known = hadRows.get(oid);
        boolean answer = known != null ? known : mayHaveRows(oid);
        answers.put(oid, answer);
        if (answer) {
          filled.add(oid);
        }
      }
    }
    hadRows = answers;
    return filled;
  }

  /** Asking for the size would wait behind an exclusive lock. */
  private boolean mayHaveRows(long oid) throws SQLException {
    return Sql.isTrue(
        connection,
        """
        SELECT CASE WHEN EXISTS (SELECT FROM pg_locks WHERE relation = ?::oid AND mode = 'AccessExclusiveLock')
               THEN true ELSE pg_relation_size(?::oid) IS DISTINCT FROM 0 END""",
        oid,
        oid);
  }
}
