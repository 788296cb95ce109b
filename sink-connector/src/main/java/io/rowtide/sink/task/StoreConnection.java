package io.rowtide.sink.task;

import io.rowtide.core.retry.Retry;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's connection to its store, through outages. */
final class StoreConnection implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(StoreConnection.class);

  /** Reads the store. */
  interface Inspection {
    void run(MirrorStore store) throws StoreException;
  }

  private final StoreFactory stores;
  private final Retry retry;
  private @Nullable MirrorStore store;
  private boolean down;
  private boolean unreadable;
  private long retryAtNanos;
  private long usedAtNanos;

  StoreConnection(StoreFactory stores, Duration retryTimeout) {
    this.stores = stores;
    retry = new Retry(retryTimeout);
  }

  boolean isDown() {
    return down;
  }

  /** Whether the last attempt to write to the store, or to inspect it, failed. */
  boolean isUnavailable() {
    return down || unreadable;
  }

  Optional<String> changeStamp() {
    return stores.changeStamp();
  }

  /**
   * Returns whether the inspection ran. An outage with nothing to write loses nothing, and so never
   * fails the task. A connection that was idle may have been closed for that, and gets a second
   * try.
   */
  boolean inspect(Inspection inspection) {
    boolean wasOpen = store != null;
    if (delayMs() > 0) {
      return false;
    }
    try {
      inspection.run(connected());
      unreadable = false;
      if (!wasOpen && stores.idleLimit().isPresent()) {
        close();
      }
      return true;
    } catch (StoreException failure) {
      close();
      if (wasOpen) {
        return inspect(inspection);
      } else if (!unreadable && !failure.isInUse()) {
        unreadable = true;
        log.warn("Cannot read the ledger: {}", failure.getMessage());
      }
      return false;
    }
  }

  /** How long until it is worth trying again; zero if it is now. */
  long delayMs() {
    return down ? Math.max(0, Duration.ofNanos(retryAtNanos - System.nanoTime()).toMillis()) : 0;
  }

  /**
   * Writes what waits, up to any outage. Returns whether that has ended an outage, and throws once
   * one has lasted too long.
   */
  boolean drain(List<StreamApplier> appliers, BlockedTables blocked) {
    if (delayMs() > 0) {
      return false;
    }
    for (StreamApplier applier : appliers) {
      try {
        if (applier.buffer().hasWork() && !drain(applier)) {
          return false;
        }
      } catch (TableBlockedException obstacle) {
        blocked.stop(applier.buffer(), String.valueOf(obstacle.getMessage()));
      }
    }
    boolean wasDown = down;
    down = false;
    retry.succeeded();
    return wasDown;
  }

  /** Gives up an idle connection. Returns how long until that is next due, or zero for never. */
  long releaseIfIdle() {
    if (store == null || stores.idleLimit().isEmpty()) {
      return 0;
    }
    long leftMs = stores.idleLimit().get().minusNanos(System.nanoTime() - usedAtNanos).toMillis();
    if (leftMs <= 0) {
      close();
    }
    return Math.max(0, leftMs);
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
    store = null;
  }

  private boolean drain(StreamApplier applier) {
    try {
      applier.drain(connected());
      unreadable = false;
      return true;
    } catch (StoreException failure) {
      applier.buffer().metrics().failed();
      // Even a live connection is given up: one to a read-only server stays read-only.
      close();
      String action = "write the mirror of " + applier.buffer().stream().table();
      Duration delay = retry.after(action, failure.getMessage(), failure.isTransient());
      down = true;
      retryAtNanos = System.nanoTime() + delay.toNanos();
      return false;
    } finally {
      usedAtNanos = System.nanoTime();
    }
  }

  private MirrorStore connected() throws StoreException {
    if (store == null) {
      store = stores.connect();
    }
    return store;
  }
}
