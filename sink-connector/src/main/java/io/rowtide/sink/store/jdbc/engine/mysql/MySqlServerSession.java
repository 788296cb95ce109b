package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A server thread. Its client's address and port tell it from a later one with the same id. */
record MySqlServerSession(long id, String host) implements ServerSession {
  private static final String OWN =
      " FROM information_schema.PROCESSLIST WHERE ID = ? AND HOST = ?";

  /** A proxy may answer CONNECTION_ID() with a number of its own. */
  static ServerSession of(Connection connection) throws SQLException {
    return Sql.<ServerSession>first(
            connection,
            "SELECT ID, HOST FROM information_schema.PROCESSLIST WHERE ID = CONNECTION_ID()",
            row -> new MySqlServerSession(row.getLong(1), row.getString(2)))
        .orElse(UNKNOWN);
  }

  /** The server itself ends a session that stalls in the middle of a statement or an answer. */
  @Override
  public Activity activity(Connection other, Duration time) throws SQLException {
    return Sql.first(
            other,
            "SELECT COMMAND = 'Sleep' AND TIME >= ?" + OWN,
            row -> row.getBoolean(1) ? Activity.WAITS_FOR_CLIENT : Activity.WORKING,
            time.toSeconds(),
            id,
            host)
        .orElse(Activity.GONE);
  }

  @Override
  public void end(Connection other) throws SQLException {
    if (Sql.exists(other, "SELECT 1" + OWN, id, host)) {
      Sql.execute(other, "KILL CONNECTION " + id);
    }
  }
}
