package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Position;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.StoredOffsets;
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
final class Receipts {
  private record Receipt(CapturedTable table, EventRecord last, Position end, Runnable claim) {
    boolean isCoveredBy(Checkpoint stored) {
      return stored.tables().stream()
          .anyMatch(state -> state.table().equals(table.id()) && !end.isAfter(state.last()));
    }
  }

  private final Deque<Receipt> awaited = new ArrayDeque<>();
  private final boolean fenced;

  /** A task is fenced in Connect's exactly-once mode, where a stale one can write nothing. */
  Receipts(boolean fenced) {
    this.fenced = fenced;
  }

  /** The claim changes the table's state, to say that its events up to this one are done. */
  void expect(CapturedTable table, EventRecord last, Runnable claim) {
    if (fenced) {
      claim.run();
    } else {
      awaited.add(new Receipt(table, last, table.chain().last(), claim));
    }
  }

  void cancel(CapturedTable table) {
    awaited.removeIf(receipt -> receipt.table().equals(table));
  }

  /** Returns whether any table moved on. */
  boolean collect(ChunkSource source, StoredOffsets stored) throws SQLException {
    long arrived = awaited.stream().takeWhile(receipt -> isSafe(receipt, stored)).count();
    if (arrived == 0 || !source.ownsStream()) {
      return false;
    }
    for (long i = 0; i < arrived; i++) {
      awaited.remove().claim().run();
    }
    return true;
  }

  private static boolean isSafe(Receipt receipt, StoredOffsets stored) {
    return receipt.last().isAcknowledged()
        && (!stored.coversDroppedRecords()
            || stored.latest().filter(receipt::isCoveredBy).isPresent());
  }
}
