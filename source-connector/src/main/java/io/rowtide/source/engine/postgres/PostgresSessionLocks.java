package io.rowtide.source.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.capture.hold.SessionLocks;
import java.sql.Connection;
import java.sql.SQLException;

/** Advisory locks. None is taken through a pooler, whose sessions the application shares. */
public final class PostgresSessionLocks implements SessionLocks {
  private static final String IS_TAKEN =
      """
      SELECT 1 FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_database d ON d.oid = l.database
      WHERE l.locktype = 'advisory' AND d.datname = pg_catalog.current_database()
        AND (l.classid::bigint << 32 | l.objid::bigint) = ?""";

  @Override
  public void take(Connection connection, long key) throws SQLException {
    if (!PostgresDatabase.isPooled(connection)) {
      Sql.isTrue(connection, "SELECT pg_catalog.pg_try_advisory_lock_shared(?)", key);
    }
  }

  @Override
  public void release(Connection connection, long key) throws SQLException {
    if (!PostgresDatabase.isPooled(connection)) {
      Sql.isTrue(connection, "SELECT pg_catalog.pg_advisory_unlock_shared(?)", key);
    }
  }

  @Override
  public boolean isTaken(Connection connection, long key) throws SQLException {
    return Sql.exists(connection, IS_TAKEN, key);
  }
}
