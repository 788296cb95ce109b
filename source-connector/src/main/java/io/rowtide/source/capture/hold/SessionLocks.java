package io.rowtide.source.capture.hold;

import java.sql.Connection;
import java.sql.SQLException;

/** An engine's SQL for locks that last as long as a session, and lock no table. */
public interface SessionLocks {
  /** Does not wait. It may do nothing, as when another session has the lock. */
  void take(Connection connection, long key) throws SQLException;

  /** Undoes one {@link #take}. */
  void release(Connection connection, long key) throws SQLException;

  /** Whether any session has the lock. */
  boolean isTaken(Connection connection, long key) throws SQLException;
}
