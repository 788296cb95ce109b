package io.rowtide.source.engine;

import io.rowtide.core.settings.Problems;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;

/**
 * A lock in the database that makes one task at a time the reader for a topic prefix. It locks no
 * table, and goes with the control connection.
 */
public interface ReaderLock {
  boolean tryAcquire() throws SQLException;

  /** Says that another task has the lock, and how to free it. */
  String refusal();

  boolean isHeldByAnotherConnector() throws SQLException;

  /** The failure counts as an outage, since the task that this one replaces may still be ending. */
  default void acquire() throws SQLException {
    if (!tryAcquire()) {
      throw new SQLException(refusal(), "08000");
    }
  }

  default void validate(Problems problems) throws SQLException {
    if (isHeldByAnotherConnector()) {
      problems.add(SourceSettings.TOPIC_PREFIX, SourceSettings.PREFIX_IN_USE);
    }
  }
}
