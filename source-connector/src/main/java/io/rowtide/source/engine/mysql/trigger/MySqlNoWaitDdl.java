package io.rowtide.source.engine.mysql.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs DDL only at a moment when no transaction has the table. If it waited for one that had only
 * read, the server would roll that one back as a deadlock when it went on to write.
 *
 * @param hasNoWait MariaDB can refuse to wait. MySQL waits a second at least, so there we look
 *     first.
 */
record MySqlNoWaitDdl(Connection control, boolean hasNoWait) {
  private static final TableId LOCKS = new TableId("performance_schema", "metadata_locks");
  private static final String HOLDERS =
      "SELECT 1 FROM "
          + LOCKS
          + " WHERE OBJECT_TYPE = 'TABLE' AND OBJECT_SCHEMA = ? AND OBJECT_NAME = ? LIMIT 1";

  private static final int TRIES = 100;
  private static final long PAUSE_NANOS = 3_000_000;

  boolean isPossible(MySqlGrants grants) {
    return hasNoWait || grants.allow(LOCKS, "SELECT");
  }

  void execute(String statement, TableId table) throws SQLException {
    if (!statement.matches("(?s)(CREATE|DROP) TRIGGER .*")) {
      Sql.execute(control, statement);
      return;
    }
    for (int tried = 0; tried < TRIES; tried++) {
      if (hasNoWait ? succeedsAtOnce(statement) : succeedsIfFree(statement, table)) {
        return;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    throw new SQLException("the table is in use", "HY000", MySqlDatabase.LOCK_TIMEOUT);
  }

  private boolean succeedsAtOnce(String statement) throws SQLException {
    Sql.execute(control, "SET SESSION lock_wait_timeout = 0");
    boolean succeeded = true;
    try {
      Sql.execute(control, statement);
    } catch (SQLException failure) {
      if (failure.getErrorCode() != MySqlDatabase.LOCK_TIMEOUT) {
        throw failure;
      }
      succeeded = false;
    }
    Sql.execute(control, "SET SESSION lock_wait_timeout = 1");
    return succeeded;
  }

  private boolean succeedsIfFree(String statement, TableId table) throws SQLException {
    boolean free = !Sql.exists(control, HOLDERS, table.schema(), table.name());
    if (free) {
      Sql.execute(control, statement);
    }
    return free;
  }
}
