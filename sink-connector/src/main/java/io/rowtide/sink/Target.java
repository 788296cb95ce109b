package io.rowtide.sink;

import io.rowtide.core.jdbc.Retry;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's connection, through outages. */
final class Target implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Target.class);

  /** Reads the target. */
  interface Inspection {
    void run(Session session) throws SQLException;
  }

  private final Engine engine;
  private final Retry retry;
  private @Nullable Session session;
  private boolean down;
  private boolean unreadable;
  private long retryAtNanos;
  private long usedAtNanos;

  Target(Engine engine, Duration retryTimeout) {
    this.engine = engine;
    retry = new Retry(engine.database(), retryTimeout);
  }

  boolean isDown() {
    return down;
  }

  /** Whether the last attempt to write to it, or to inspect it, failed. */
  boolean isUnavailable() {
    return down || unreadable;
  }

  Optional<String> changeStamp() {
    return engine.changeStamp();
  }

  /**
   * Returns whether the inspection ran. An outage with nothing to write loses nothing, and so never
   * fails the task. A connection that was idle may have been closed for that, and gets a second
   * try.
   */
  boolean inspect(Inspection inspection) {
    boolean wasOpen = session != null;
    if (delayMs() > 0) {
      return false;
    }
    try {
      if (session == null) {
        session = Session.open(engine);
      }
      inspection.run(session);
      session.connection().rollback();
      unreadable = false;
      if (!wasOpen && engine.idleLimit().isPresent()) {
        close();
      }
      return true;
    } catch (SQLException failure) {
      close();
      if (wasOpen) {
        return inspect(inspection);
      } else if (!unreadable && !engine.isInUse(failure)) {
        unreadable = true;
        log.warn("Cannot read the ledger: {}", engine.database().describe(failure));
      }
      return false;
    }
  }

  /** How long until it is worth trying again; zero if it is now. */
  long delayMs() {
    return down ? Math.max(0, Duration.ofNanos(retryAtNanos - System.nanoTime()).toMillis()) : 0;
  }

  /** Drains a lane, or returns false for an outage. Throws once that has lasted too long. */
  boolean drain(Applier applier) {
    try {
      if (session == null) {
        session = Session.open(engine);
      }
      applier.drain(session);
      unreadable = false;
      return true;
    } catch (SQLException failure) {
      applier.lane().meter().failed();
      // Even a live connection is given up: one to a read-only server stays read-only.
      close();
      Duration delay =
          retry.after(failure, "write the mirror of " + applier.lane().source().table());
      down = true;
      retryAtNanos = System.nanoTime() + delay.toNanos();
      return false;
    } finally {
      usedAtNanos = System.nanoTime();
    }
  }

  /** Gives up an idle connection. Returns how long until that is next due, or zero for never. */
  long releaseIfIdle() {
    if (session == null || engine.idleLimit().isEmpty()) {
      return 0;
    }
    long leftMs = engine.idleLimit().get().minusNanos(System.nanoTime() - usedAtNanos).toMillis();
    if (leftMs <= 0) {
      close();
    }
    return Math.max(0, leftMs);
  }

  /** Ends the outage, if there was one: everything has been written. */
  void caughtUp() {
    down = false;
    retry.succeeded();
  }

  @Override
  public void close() {
    try {
      if (session != null) {
        session.close();
      }
    } catch (SQLException failure) {
      log.debug("The connection did not close cleanly: {}", engine.database().describe(failure));
    }
    session = null;
  }
}
