package io.rowtide.sink.store.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What outlasts the connections that a {@link ConnectionWatchdog} has cut off. */
final class SilentConnections {
  private static final Logger log = LoggerFactory.getLogger(SilentConnections.class);
  private static final String CANNOT_CONNECT = "08001";
  private static final int MOST_DOUBLINGS = 5;

  /** Work on a connection of its own. */
  interface Attempt<T> {
    T run() throws SQLException;
  }

  private final TargetEngine engine;
  private final Duration firstPatience;
  private int doublings;
  private long cutAtNanos;
  private @Nullable ServerSession abandoned;

  SilentConnections(TargetEngine engine, Duration firstPatience) {
    this.engine = engine;
    this.firstPatience = firstPatience;
  }

  /**
   * How long a call may last before the server is asked about it. That doubles while cuts follow
   * each other, so a statement that was wrongly taken for dead gets through in the end.
   */
  synchronized Duration patience() {
    Duration patience = firstPatience.multipliedBy(1L << doublings);
    long quietNanos = 2 * ConnectionWatchdog.UNKNOWN_PATIENCES * patience.toNanos();
    if (System.nanoTime() - cutAtNanos > quietNanos) {
      doublings = 0;
    }
    return doublings == 0 ? firstPatience : patience;
  }

  synchronized void noteCut(ServerSession session) {
    abandoned = session;
    cutAtNanos = System.nanoTime();
    doublings = Math.min(MOST_DOUBLINGS, doublings + 1);
  }

  /** The server may not know that a session's client is gone, and would keep its locks. */
  void endAbandoned(Connection connection) {
    ServerSession session;
    synchronized (this) {
      session = abandoned;
      abandoned = null;
    }
    try {
      if (session != null) {
        session.end(connection);
      }
    } catch (SQLException failure) {
      log.warn(
          "Cannot end the session of the connection that went silent, so its locks stay until the server ends it: {}",
          engine.database().describe(failure));
    }
  }

  /** A driver's own limit covers only part of logging in. What comes too late is closed. */
  static <T extends AutoCloseable> T within(Duration limit, Attempt<T> attempt)
      throws SQLException {
    CompletableFuture<T> result = new CompletableFuture<>();
    ConnectionWatchdog.daemon("connect", () -> complete(result, attempt));
    try {
      return result.orTimeout(limit.toNanos(), NANOSECONDS).get();
    } catch (InterruptedException interrupted) {
      result.cancel(false);
      Thread.currentThread().interrupt();
      throw new SQLException("the attempt to connect was interrupted", CANNOT_CONNECT);
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof SQLException failure) {
        throw failure;
      } else if (failed.getCause() instanceof TimeoutException) {
        throw new SQLException(
            "the server has not answered in %s seconds".formatted(limit.toSeconds()),
            CANNOT_CONNECT);
      }
      throw failed.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(failed.getCause());
    }
  }

  private static <T extends AutoCloseable> void complete(
      CompletableFuture<T> result, Attempt<T> attempt) {
    try {
      T opened = attempt.run();
      if (!result.complete(opened)) {
        opened.close();
      }
    } catch (Exception | LinkageError failure) {
      result.completeExceptionally(failure);
    }
  }
}
