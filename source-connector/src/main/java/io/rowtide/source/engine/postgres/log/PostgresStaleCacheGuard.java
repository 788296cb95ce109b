package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.snapshot.ChunkSource;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.engine.postgres.PostgresTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * In releases before May 2025, a transaction that wrote to a table before it was published can
 * leave the sender believing that it still is not, and so dropping all its later changes. On those,
 * a table is read only after the stream has passed such writers and has been started again.
 */
final class PostgresStaleCacheGuard {
  private static final Map<Integer, Integer> FIRST_FIXED_MINOR =
      Map.of(14, 18, 15, 13, 16, 9, 17, 5);

  private final PostgresCommitVisibility visibility;
  private final boolean affected;
  private final Set<String> trusted = new HashSet<>();
  private Set<String> candidates = Set.of();
  private @Nullable LogPoint writersEnded;

  PostgresStaleCacheGuard(Connection control, PostgresCommitVisibility visibility)
      throws SQLException {
    this.visibility = visibility;
    int version = Sql.one(control, "SHOW server_version_num", row -> row.getInt(1));
    affected = version % 10_000 < FIRST_FIXED_MINOR.getOrDefault(version / 10_000, 0);
  }

  /** A new slot begins after every transaction that was open. */
  void trust(Collection<PostgresTable> tables) {
    tables.forEach(table -> trusted.add(table.identity()));
  }

  boolean distrusts(PostgresTable table) {
    return affected && !trusted.contains(table.identity());
  }

  /** When this is true, the caller must start the stream again. */
  boolean isTimeToRestart(ChunkSource source) throws SQLException {
    if (writersEnded == null) {
      candidates = visibility.settled();
      writersEnded = source.now();
    }
    if (!writersEnded.isPassed()) {
      return false;
    }
    trusted.addAll(candidates);
    writersEnded = null;
    return true;
  }
}
