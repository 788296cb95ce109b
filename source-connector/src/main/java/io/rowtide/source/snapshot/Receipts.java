package io.rowtide.source.snapshot;

import io.rowtide.source.emit.CapturedTable;
import io.rowtide.source.emit.EventRecord;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a checkpoint may say that a chunk is done: once Kafka has it and, after that, this
 * task still owns the stream. A stale task's chunk can land behind its successor's events, where
 * the sink drops it as old, and that task may yet store an offset; it must not claim the chunk.
 */
final class Receipts {
  private record Receipt(CapturedTable table, EventRecord last, @Nullable List<String> cursor) {}

  private final Deque<Receipt> awaited = new ArrayDeque<>();
  private final boolean fenced;

  /** A task is fenced in Connect's exactly-once mode, where a stale one can write nothing. */
  Receipts(boolean fenced) {
    this.fenced = fenced;
  }

  void expect(CapturedTable table, EventRecord last, @Nullable List<String> cursor) {
    if (fenced) {
      table.resumeAt(cursor);
    } else {
      awaited.add(new Receipt(table, last, cursor));
    }
  }

  void cancel(CapturedTable table) {
    awaited.removeIf(receipt -> receipt.table().equals(table));
  }

  /** Returns whether any table moved on. */
  boolean collect(ChunkSource source) throws SQLException {
    long arrived = awaited.stream().takeWhile(receipt -> receipt.last().isAcknowledged()).count();
    if (arrived == 0 || !source.ownsStream()) {
      return false;
    }
    for (long i = 0; i < arrived; i++) {
      Receipt receipt = awaited.remove();
      receipt.table().resumeAt(receipt.cursor());
    }
    return true;
  }
}
