package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.mysql.MySqlTableSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A commit is in the log before queries see it, for as long as it waits for a replica. */
record MySqlCommitVisibility(
    SourceSessions sessions, MySqlServerFlavor flavor, MySqlTransactionTracker tracker)
    implements MySqlTableSql.Transaction {
  private static final int ATTEMPTS = 100;
  private static final long PAUSE_MS = 2;

  /** Waits until queries see all that the log has delivered. */
  void await() throws SQLException, InterruptedException {
    Connection reader = sessions.takeReader();
    while (!begin(reader)) {
      Thread.sleep(PAUSE_MS);
    }
    sessions.returnReader(reader);
  }

  @Override
  public boolean begin(Connection reader) throws SQLException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (flavor.beginRead(reader, tracker.resumePoint(), tracker.unfinished())) {
        sessions.waits().end(Wait.Subject.COMMITS, null);
        return true;
      }
      Sql.execute(reader, "ROLLBACK");
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MS));
    }
    sessions.waits().note(Wait.forCommits(Set.of()));
    return false;
  }
}
