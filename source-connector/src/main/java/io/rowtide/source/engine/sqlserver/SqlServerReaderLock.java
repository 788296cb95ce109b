package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.source.engine.NamedReaderLock;
import io.rowtide.source.engine.SourceSessions;
import java.sql.SQLException;

/** A pair of SQL Server's application locks. */
public final class SqlServerReaderLock extends NamedReaderLock {
  private static final String TAKE =
      "EXEC sys.sp_getapplock @Resource = '%s', @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 2000";

  public SqlServerReaderLock(SourceSessions sessions) {
    super(sessions, 24);
  }

  @Override
  public boolean tryAcquire() throws SQLException {
    SqlServerDatabase.execute(control, TAKE.formatted(name));
    boolean held = isHeld();
    if (held) {
      SqlServerDatabase.execute(control, TAKE.formatted(ownName));
    }
    return held;
  }

  @Override
  public String refusal() {
    return "another task is reading this database for topic.prefix %s. If its worker hangs, KILL the session that sys.dm_tran_locks shows with an APPLICATION lock named rowtide"
        .formatted(prefix);
  }

  public boolean isHeld() throws SQLException {
    return Sql.text(control, "SELECT APPLOCK_MODE('public', ?, 'Session')", name)
        .equals("Exclusive");
  }

  @Override
  public boolean isHeldByAnotherConnector() throws SQLException {
    return !isFree(name) && isFree(ownName);
  }

  private boolean isFree(String lock) throws SQLException {
    String test = "SELECT APPLOCK_TEST('public', ?, 'Exclusive', 'Session')";
    return Sql.one(control, test, row -> row.getInt(1) == 1, lock);
  }
}
