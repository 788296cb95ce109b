package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * An application lock that makes one task at a time the reader for a prefix. It locks no table, and
 * goes with its connection. A second lock shows whose it is.
 */
public record SqlServerReaderLock(Connection control, String prefix, String connector) {
  private static final String TAKE =
      "EXEC sys.sp_getapplock @Resource = '%s', @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 2000";

  public void acquire() throws SQLException {
    SqlServerDatabase.execute(control, TAKE.formatted(name()));
    if (!isHeld()) {
      throw new SQLException(
          "another task is reading this database for topic.prefix %s. If its worker hangs, KILL the session that sys.dm_tran_locks shows with an APPLICATION lock named rowtide"
              .formatted(prefix),
          "08000");
    }
    SqlServerDatabase.execute(control, TAKE.formatted(ownName()));
  }

  public boolean isHeld() throws SQLException {
    return Sql.one(
            control, "SELECT APPLOCK_MODE('public', ?, 'Session')", row -> row.getString(1), name())
        .equals("Exclusive");
  }

  public void check(Problems problems) throws SQLException {
    if (!isFree(name()) && isFree(ownName())) {
      problems.add(SourceSettings.TOPIC_PREFIX, SourceSettings.PREFIX_IN_USE);
    }
  }

  private boolean isFree(String lock) throws SQLException {
    return Sql.one(
        control,
        "SELECT APPLOCK_TEST('public', ?, 'Exclusive', 'Session')",
        row -> row.getInt(1) == 1,
        lock);
  }

  private String name() {
    return "rowtide " + Digest.hex(24, prefix);
  }

  private String ownName() {
    return "rowtide " + Digest.hex(24, prefix, connector);
  }
}
