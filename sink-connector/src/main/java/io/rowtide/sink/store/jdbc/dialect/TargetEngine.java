package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/**
 * A SQL target before there is a connection to it, and the one public class of an engine's package
 * that the sink uses.
 */
public interface TargetEngine {
  Database database();

  /**
   * Sets up a new connection for writing mirrors, and describes the server behind it. A
   * compare-and-set on it must see, or fail for, what others commit after its transaction began.
   */
  Dialect attach(Connection connection) throws SQLException;

  /** Whether the database runs inside the worker, so that no connection to it can go silent. */
  default boolean isEmbedded() {
    return false;
  }

  /** The server's side of a connection that is still in auto-commit mode. */
  default ServerSession sessionOf(Connection connection) throws SQLException {
    return ServerSession.UNKNOWN;
  }

  /** How long a task keeps a connection that it has no use for; empty for as long as it runs. */
  default Optional<Duration> idleLimit() {
    return Optional.empty();
  }

  /** Text that changes when the target does, if that can be told without taking a turn at it. */
  default Optional<String> changeStamp() {
    return Optional.empty();
  }

  /** Whether a connection failed only because it is someone else's turn. */
  default boolean isInUse(SQLException failure) {
    return false;
  }
}
