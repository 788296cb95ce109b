package io.rowtide.source.engine.mysql;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.hold.SessionLocks;
import java.sql.Connection;
import java.sql.SQLException;

/** User-level locks. */
public final class MySqlSessionLocks implements SessionLocks {
  @Override
  public void take(Connection connection, long key) throws SQLException {
    Sql.isTrue(connection, "SELECT GET_LOCK(?, 0)", name(key));
  }

  @Override
  public void release(Connection connection, long key) throws SQLException {
    Sql.isTrue(connection, "SELECT RELEASE_LOCK(?)", name(key));
  }

  @Override
  public boolean isTaken(Connection connection, long key) throws SQLException {
    return Sql.isTrue(connection, "SELECT IS_USED_LOCK(?) IS NOT NULL", name(key));
  }

  private static String name(long key) {
    return "rowtide problem " + key;
  }
}
