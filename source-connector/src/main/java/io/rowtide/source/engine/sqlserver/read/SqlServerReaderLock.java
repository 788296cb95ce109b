package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.engine.ReaderLock;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;

/** An application lock. A second one, whose name is the connector's own, shows whose it is. */
public record SqlServerReaderLock(Connection control, Settings settings) implements ReaderLock {
  private static final String TAKE =
      "EXEC sys.sp_getapplock @Resource = '%s', @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 2000";

  @Override
  public boolean tryAcquire() throws SQLException {
    SqlServerDatabase.execute(control, TAKE.formatted(name()));
    boolean held = isHeld();
    if (held) {
      SqlServerDatabase.execute(control, TAKE.formatted(ownName()));
    }
    return held;
  }

  @Override
  public String refusal() {
    return "another task is reading this database for topic.prefix %s. If its worker hangs, KILL the session that sys.dm_tran_locks shows with an APPLICATION lock named rowtide"
        .formatted(prefix());
  }

  public boolean isHeld() throws SQLException {
    return Sql.text(control, "SELECT APPLOCK_MODE('public', ?, 'Session')", name())
        .equals("Exclusive");
  }

  @Override
  public boolean isHeldByAnotherConnector() throws SQLException {
    return !isFree(name()) && isFree(ownName());
  }

  private boolean isFree(String lock) throws SQLException {
    String test = "SELECT APPLOCK_TEST('public', ?, 'Exclusive', 'Session')";
    return Sql.one(control, test, row -> row.getInt(1) == 1, lock);
  }

  private String name() {
    return "rowtide " + Digest.hex(24, prefix());
  }

  private String ownName() {
    return "rowtide " + Digest.hex(24, prefix(), settings.connectSetting("name"));
  }

  private String prefix() {
    return settings.get(SourceSettings.TOPIC_PREFIX);
  }
}
