package io.rowtide.sink.apply;

import io.rowtide.core.change.Change;
import io.rowtide.sink.intake.EventQueue;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stream's events that are next to be written, through any block that holds them up. */
final class WaitingEvents {
  private static final Logger log = LoggerFactory.getLogger(WaitingEvents.class);

  /** How much a blocked stream keeps, to try again with. The rest stays in Kafka. */
  private static final long KEPT_BYTES = 16 << 10;

  private final EventQueue queue = new EventQueue();
  private @Nullable StreamBlock block;

  /** Each of the stream's records below this offset has been here. */
  private long readTo;

  /** Whether a block has left events out, from {@link #readTo} on. */
  private boolean trimmed;

  EventQueue queue() {
    return queue;
  }

  long readTo() {
    return readTo;
  }

  boolean isTrimmed() {
    return trimmed;
  }

  @Nullable StreamBlock block() {
    return block;
  }

  /** Takes the events of a queue, which the caller must then clear. */
  void add(EventQueue arrived, long partitionReadTo) {
    if (block != null && skipToSnapshot(block, arrived)) {
      queue.clear();
      block = null;
      trimmed = false;
    }
    if (!trimmed) {
      readTo = partitionReadTo;
      queue.addAll(arrived);
      trimIfBlocked();
    }
  }

  void block(StreamBlock next) {
    block = skipToSnapshot(next, queue) ? null : next;
    trimIfBlocked();
  }

  /** Events that were left out stay so, until the partition is read again. */
  StreamBlock unblock() {
    StreamBlock old = Objects.requireNonNull(block);
    block = null;
    return old;
  }

  private void trimIfBlocked() {
    if (block != null) {
      queue
          .trimTo(KEPT_BYTES)
          .ifPresent(
              firstLeftOut -> {
                trimmed = true;
                readTo = Math.min(readTo, firstLeftOut);
              });
    }
  }

  private static boolean skipToSnapshot(StreamBlock block, EventQueue events) {
    Optional<Change> snapshot = block.snapshotIn(events);
    if (snapshot.isPresent()) {
      events.dropBefore(snapshot.get());
      log.info("A new snapshot takes the place of what was refused. {}", block.fault().cause());
    }
    return snapshot.isPresent();
  }
}
