package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Position;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.table.CapturedTable;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Decides when a checkpoint may say that a chunk is done: once Kafka has it and, after that, this
 * task still owns the stream. A stale task's chunk can land behind its successor's events, where
 * the sink drops it as old, and that task may yet store an offset; it must not claim the chunk.
 *
 * <p>If Connect has dropped a record, a claim also waits for a stored offset that covers the chunk.
 * A successor that began before the chunk would carry the sink past the hole, and the claim, stored
 * late, would then keep those rows from being read again.
 */
final class PendingAcks {
  private record Pending(CapturedTable table, EventRecord last, Position end, Runnable claim) {
    boolean isCoveredBy(Checkpoint stored) {
      return stored.tables().stream()
          .anyMatch(state -> state.table().equals(table.id()) && !end.isAfter(state.last()));
    }
  }

  private final Deque<Pending> awaited = new ArrayDeque<>();
  private final boolean claimsAtOnce;

  /**
   * Nothing is awaited with no stream to own, or in exactly-once mode, which fences a stale task.
   */
  PendingAcks(boolean claimsAtOnce) {
    this.claimsAtOnce = claimsAtOnce;
  }

  /** The claim changes the table's state, to say that its events up to this one are done. */
  void expect(CapturedTable table, EventRecord last, Runnable claim) {
    if (claimsAtOnce) {
      claim.run();
    } else {
      awaited.add(new Pending(table, last, table.chain().last(), claim));
    }
  }

  void cancel(CapturedTable table) {
    awaited.removeIf(pending -> pending.table().equals(table));
  }

  /** Returns whether any table moved on. */
  boolean collect(ChunkSource source, StoredOffsets stored) throws SQLException {
    long arrived = awaited.stream().takeWhile(pending -> isSafe(pending, stored)).count();
    if (arrived == 0 || !source.ownsStream()) {
      return false;
    }
    for (long i = 0; i < arrived; i++) {
      awaited.remove().claim().run();
    }
    return true;
  }

  private static boolean isSafe(Pending pending, StoredOffsets stored) {
    return pending.last().isAcknowledged()
        && (!stored.coversDroppedRecords()
            || stored.latest().filter(pending::isCoveredBy).isPresent());
  }
}
