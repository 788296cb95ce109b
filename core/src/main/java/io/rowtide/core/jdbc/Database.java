package io.rowtide.core.jdbc;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** One database, as far as both ends of a pipeline need to know it. */
public interface Database {
  /** A connection in auto-commit mode, whose session reads and writes values the same anywhere. */
  Connection connect() throws SQLException;

  /** Ends a connection from another thread, while that waits for an answer which will not come. */
  default void abort(Connection connection) throws SQLException {
    connection.abort(Runnable::run);
  }

  /** Whether {@link #abort} is sure to work, and the URL asks for no timeout of its own. */
  default boolean mayLiftTimeout() {
    return false;
  }

  String quote(String identifier);

  default String quote(TableId table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /** The quoted names, with commas between them. */
  default String quoteAll(List<String> identifiers) {
    return identifiers.stream().map(this::quote).collect(joining(", "));
  }

  /** Whether trying again can help. A failure that is not known to pass is not transient. */
  boolean isTransient(SQLException failure);

  /** Whether a statement gave up waiting for a lock. */
  default boolean isLockTimeout(SQLException failure) {
    return false;
  }

  /** Whether a statement failed because a table or column that it names is gone or was altered. */
  default boolean isMissing(SQLException failure) {
    return false;
  }

  /**
   * The failure in words that hold no password and no row value. Report this, and never chain the
   * exception itself, whose message would reach logs and task traces.
   */
  String describe(SQLException failure);

  /**
   * Whether two connections of this engine see the same tables, however their URLs are spelt. A
   * copy of a database is another database.
   */
  default boolean isShared(Connection one, Connection other) throws SQLException {
    return false;
  }
}
