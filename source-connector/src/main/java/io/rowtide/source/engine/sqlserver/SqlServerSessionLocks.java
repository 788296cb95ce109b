package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.source.capture.hold.SessionLocks;
import java.sql.Connection;
import java.sql.SQLException;

/** Application locks. */
public final class SqlServerSessionLocks implements SessionLocks {
  @Override
  public void take(Connection connection, long key) throws SQLException {
    SqlServerDatabase.execute(
        connection,
        "EXEC sys.sp_getapplock @Resource = '%s', @LockMode = 'Shared', @LockOwner = 'Session', @LockTimeout = 0"
            .formatted(name(key)));
  }

  @Override
  public void release(Connection connection, long key) throws SQLException {
    SqlServerDatabase.execute(
        connection,
        "EXEC sys.sp_releaseapplock @Resource = '%s', @LockOwner = 'Session'".formatted(name(key)));
  }

  /** The test passes for a lock that only this session has. */
  @Override
  public boolean isTaken(Connection connection, long key) throws SQLException {
    return Sql.one(
        connection,
        "SELECT APPLOCK_TEST('public', ?, 'Exclusive', 'Session'), APPLOCK_MODE('public', ?, 'Session')",
        row -> row.getInt(1) == 0 || !row.getString(2).equals("NoLock"),
        name(key),
        name(key));
  }

  private static String name(long key) {
    return "rowtide problem " + key;
  }
}
