package io.rowtide.source.engine.generic;

import io.rowtide.core.jdbc.generic.ExplainedException;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.jdbc.generic.OpenDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A source's connections. One to a server is kept for the next use. A file is opened for each use,
 * since its owner may be waiting for it, or may put another in its place.
 */
final class GenericSessions implements AutoCloseable {
  /** Work on one connection. */
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(GenericSessions.class);
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);
  private static final int FILE_TRIES = 5;

  private final DatabaseFlavor flavor;
  private final GenericDatabase database;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private @Nullable OpenDatabase idle;
  private volatile boolean closed;
  private volatile String whyBusy = "";

  GenericSessions(DatabaseFlavor flavor) {
    this.flavor = flavor;
    database = flavor.database;
  }

  /** It is the caller's alone, until it is given back or ended. */
  OpenDatabase take() throws SQLException {
    OpenDatabase kept = idle;
    idle = null;
    if (kept != null) {
      return kept;
    }
    OpenDatabase opened = database.open();
    Connection connection = opened.connection();
    open.add(connection);
    try {
      if (closed) {
        throw new ExplainedException("the source has stopped");
      }
      flavor.prepare(connection);
      limitSilence(connection);
      return opened;
    } catch (SQLException | RuntimeException failure) {
      end(opened);
      throw failure;
    }
  }

  private void limitSilence(Connection connection) {
    try {
      if (!database.isFile()) {
        connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
      }
    } catch (SQLException | UnsupportedOperationException | AbstractMethodError unsupported) {
      log.debug("The driver takes no network timeout.");
    }
  }

  /** Ends its transaction, so that it holds no lock and no old snapshot. */
  void giveBack(OpenDatabase used) throws SQLException {
    boolean kept = false;
    try {
      rollBack(used.connection());
      kept = idle == null && !database.isFile();
    } finally {
      if (kept) {
        idle = used;
      } else {
        end(used);
      }
    }
  }

  void end(OpenDatabase used) {
    end(used.connection());
  }

  private void end(Connection connection) {
    open.remove(connection);
    try (connection) {
      rollBack(connection);
    } catch (SQLException failure) {
      log.debug("Cannot close a connection: {}", database.describe(failure));
    }
  }

  static void rollBack(Connection connection) throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  /** Does brief work. It is done again if a file was written meanwhile, whatever came of it. */
  <T> T run(Work<T> work) throws SQLException {
    for (int tries = 1; ; tries++) {
      OpenDatabase used = take();
      try {
        T result;
        try {
          result = work.on(used.connection());
        } finally {
          used.check().run();
        }
        giveBack(used);
        return result;
      } catch (SQLException | RuntimeException failure) {
        end(used);
        if (tries == FILE_TRIES || !(failure instanceof SQLException sql && isBusyFile(sql))) {
          throw failure;
        }
      }
    }
  }

  boolean isBusyFile(SQLException failure) {
    boolean busy = database.isFile() && database.isLockTimeout(failure);
    if (busy) {
      whyBusy = "The last try found that " + database.describe(failure);
    }
    return busy;
  }

  /** A sentence on why a file could not be read; empty if it always could. */
  String whyBusy() {
    return whyBusy;
  }

  /** Any thread may call it. A driver that cannot abort may wait for a call that is under way. */
  @Override
  public void close() {
    closed = true;
    Thread closer = new Thread(() -> open.forEach(this::abort), "rowtide-close");
    closer.setDaemon(true);
    closer.start();
    try {
      closer.join(CLOSE_WAIT.toMillis());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void abort(Connection connection) {
    OpenDatabase kept = idle;
    try {
      if (!database.isFile() && (kept == null || !kept.connection().equals(connection))) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException | RuntimeException | AbstractMethodError unsupported) {
      log.debug("The driver cannot abort a connection.");
    }
    end(connection);
  }
}
