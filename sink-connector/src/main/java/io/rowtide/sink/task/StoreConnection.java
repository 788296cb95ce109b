package io.rowtide.sink.task;

import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A task's connection to its store, through outages. */
final class StoreConnection implements AutoCloseable {
  /** Many locked mirrors must not keep the task from its next poll. */
  private static final Duration LONGEST_STALL = Duration.ofSeconds(30);

  /** Uses the store for something other than a stream's events. */
  interface Inspection {
    void run(MirrorStore store) throws StoreException;
  }

  private final StoreFactory stores;
  private final Widenings widenings;
  private final boolean refusalFailsTask;

  // Either can go on without the other, as when one of several ledgers cannot be read.
  private final TargetOutage writes;
  private final TargetOutage reads;

  private volatile @Nullable MirrorStore store;

  /** The stream whose write failed last, unless it has been written since. */
  private @Nullable StreamPartition suspect;

  private long usedAtNanos;

  StoreConnection(StoreFactory stores, Settings settings) {
    this.stores = stores;
    widenings = new Widenings(stores);
    refusalFailsTask = settings.get(BlockAction.SETTING) == BlockAction.FAIL;
    writes = new TargetOutage(settings);
    reads = new TargetOutage(settings);
  }

  boolean isDown() {
    return writes.isOpen();
  }

  /** Whether the last attempt to write to the store, or to inspect it, failed. */
  boolean isUnavailable() {
    return writes.isOpen() || reads.isOpen();
  }

  /** The outage, once a person must be told of it. */
  Optional<ConfirmedFault> fault() {
    return writes.fault().or(reads::fault);
  }

  /** For any thread: the call that has long kept the task waiting, if one has. */
  Optional<Fault> overdue() {
    return Optional.ofNullable(store).flatMap(MirrorStore::overdue);
  }

  Optional<String> changeStamp() {
    return stores.changeStamp();
  }

  /** How long until it is worth trying to write again; zero if it is now. */
  long delayMs() {
    return writes.delayMs();
  }

  /** How long until an inspection that failed is worth another try; empty if the last did not. */
  OptionalLong inspectionDelayMs() {
    return reads.isOpen() ? OptionalLong.of(reads.delayMs()) : OptionalLong.empty();
  }

  /** Returns whether the inspection ran, on a target that would take writes. */
  boolean inspect(Inspection inspection) {
    if (delayMs() > 0) {
      return false;
    }
    try {
      use(
          open -> {
            inspection.run(open);
            open.checkWritable();
          });
      reads.end();
      return true;
    } catch (StoreException failure) {
      if (failure.isInUse()) {
        reads.end();
      } else {
        reads.failed("use the target", failure);
      }
      return false;
    }
  }

  /** Looks only whether the target is there. An embedded one is not opened, or made, for that. */
  void ping() {
    if (stores.isEmbedded()) {
      reads.end();
    } else {
      inspect(unused -> {});
      close();
    }
  }

  /** A connection that was idle may have been closed for that, and gets a second try. */
  void use(Inspection work) throws StoreException {
    boolean wasOpen = store != null;
    try {
      work.run(connected());
      if (!wasOpen && stores.idleLimit().isPresent()) {
        close();
      }
    } catch (StoreException failure) {
      close();
      if (!wasOpen) {
        throw failure;
      }
      use(work);
    }
  }

  /** Writes what waits, up to any outage. Returns whether that has ended an outage. */
  boolean drain(List<StreamApplier> appliers) {
    if (delayMs() > 0) {
      return false;
    }
    long beganNanos = System.nanoTime();
    for (StreamApplier applier : appliers) {
      boolean hadWork = applier.buffer().hasWork();
      if (hadWork && !drain(applier)) {
        return false;
      } else if (hadWork
          && applier.buffer().isBlocked()
          && System.nanoTime() - beganNanos > LONGEST_STALL.toNanos()) {
        break;
      }
    }
    boolean wasDown = isDown();
    writes.end();
    return wasDown;
  }

  /** Tries a blocked stream again. It stays blocked unless what its buffer has kept is written. */
  void retry(StreamApplier applier) {
    suspect = applier.buffer().stream();
    Runnable blockAgain = applier.unblock();
    if (!drain(applier)) {
      blockAgain.run();
    }
  }

  void maintain(boolean behind) {
    if (store != null && !isDown()) {
      store.maintain(behind);
    }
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

  /** Returns false for an outage of the whole target. */
  private boolean drain(StreamApplier applier) {
    StreamPartition stream = applier.buffer().stream();
    try {
      widenings.drain(applier, connected());
      suspect = stream.equals(suspect) ? null : suspect;
      return true;
    } catch (StoreException failure) {
      String action = "write the mirror of " + stream.table();
      boolean isOfMirror = stream.equals(suspect) && takesWrites();
      suspect = stream;
      // Even a live connection is given up: one to a read-only server stays read-only.
      close();
      if (isOfMirror) {
        applier.block(
            Fault.of(
                FaultKind.OUTAGE,
                stream.table(),
                "Cannot %s: %s".formatted(action, failure.getMessage()),
                Remedy.of(
                    RemedyStep.manual(
                        "end whatever holds that write up, such as a lock on the mirror"))));
        return true;
      } else if (refusalFailsTask && !failure.isTransient()) {
        throw new ConnectException(
            "Cannot %s: %s Fix that, then restart the task; nothing is lost."
                .formatted(action, failure.getMessage()));
      }
      applier.buffer().metrics().failed();
      writes.failed(action, failure);
      return false;
    } finally {
      usedAtNanos = System.nanoTime();
    }
  }

  /** Whether the connection on which a write has just failed is sound. */
  private boolean takesWrites() {
    try {
      if (store != null) {
        store.checkWritable();
      }
      return store != null;
    } catch (StoreException failure) {
      return false;
    }
  }

  private MirrorStore connected() throws StoreException {
    if (store == null) {
      store = stores.connect();
    }
    return store;
  }
}
