package io.rowtide.source.engine.mysql;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.NamedReaderLock;
import io.rowtide.source.engine.SourceSessions;
import java.sql.SQLException;

/** A pair of MySQL's user-level locks. */
public final class MySqlReaderLock extends NamedReaderLock {
  public MySqlReaderLock(SourceSessions sessions) {
    super(sessions, 32);
  }

  @Override
  public boolean tryAcquire() throws SQLException {
    return Sql.isTrue(control, "SELECT GET_LOCK(?, 2) AND GET_LOCK(?, 2)", name, ownName);
  }

  @Override
  public String refusal() {
    return "another task is reading this server for topic.prefix %s. If it is another connector's, give this one another topic.prefix; if its worker hangs, end that worker's connection"
        .formatted(prefix);
  }

  public boolean isHeld() throws SQLException {
    return Sql.isTrue(control, "SELECT IS_USED_LOCK(?) = CONNECTION_ID()", name);
  }

  @Override
  public boolean isHeldByAnotherConnector() throws SQLException {
    return Sql.isTrue(
        control, "SELECT IS_USED_LOCK(?) IS NOT NULL AND IS_USED_LOCK(?) IS NULL", name, ownName);
  }
}
