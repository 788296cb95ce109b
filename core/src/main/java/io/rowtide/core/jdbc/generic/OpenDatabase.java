package io.rowtide.core.jdbc.generic;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * A connection, and how to tell that what has been read on it can be trusted.
 *
 * @param check throws if the rows read so far may be of two states of the database
 */
public record OpenDatabase(Connection connection, Check check) {
  /** Throws a failure that passes, or nothing. */
  public interface Check {
    void run() throws SQLException;
  }

  /** For a connection on which the database itself keeps readers and writers apart. */
  public static OpenDatabase isolated(Connection connection) {
    return new OpenDatabase(connection, () -> {});
  }
}
