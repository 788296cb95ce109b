package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.read.PageSize;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A reading of one table in progress, a chunk at a time. What it emits is up to its kind. */
abstract class Scan {
  enum Outcome {
    UNFINISHED,
    DONE,
    NEEDS_SNAPSHOT
  }

  final CapturedTable table;
  final PageSize size;
  final ScanContext context;

  /** The key after which the next chunk to be emitted begins. */
  List<String> cursor;

  /** The latest of its chunks that have been read and not emitted. */
  @Nullable Chunk lastHeld;

  /** Whether any of its chunks has been emitted, by this task or an earlier one. */
  boolean begun;

  long notBeforeMicros;

  /** How long its queries have taken. */
  long readMicros;

  Scan(CapturedTable table, List<String> cursor, PageSize size, ScanContext context) {
    this.table = table;
    this.cursor = cursor;
    this.size = size;
    this.context = context;
    begun = !cursor.isEmpty();
  }

  boolean hasMoreToRead() {
    return lastHeld == null || lastHeld.next() != null;
  }

  /** The key after which the next chunk to be read begins. */
  List<String> after() {
    return lastHeld == null ? cursor : Objects.requireNonNull(lastHeld.next());
  }

  int rows() {
    return size.rows();
  }

  /** Called when its first chunk has been read, by a query that began at this time. */
  void open(long beganMicros) {}

  /** Takes a chunk that now stands as of the stream's place. */
  abstract Outcome emit(HeldChunk chunk);

  /** Whether it has read all, and has work left for {@link #finish}. */
  boolean isFinishing() {
    return false;
  }

  /** Does a bounded part of that work. */
  Outcome finish() {
    return Outcome.DONE;
  }

  final @Nullable TableIndex index() {
    return context.indexes().of(table.id());
  }

  /** Emits changes of one shape, as of the stream's place. Returns the last record, if any. */
  final @Nullable EventRecord send(List<Change> changes) {
    LogOffset asOf = context.source().offset();
    EventRecord last = null;
    for (Change change : changes) {
      last = context.emitter().read(table, change, asOf);
    }
    if (last != null && index() != null) {
      context.indexes().read(table.id(), table.chain().last());
    }
    return last;
  }

  /** The same for changes that the index has yet to note. */
  final @Nullable EventRecord sendAndNote(List<Change> changes) {
    TableIndex index = index();
    if (index != null) {
      changes.forEach(index::note);
    }
    return send(changes);
  }

  final long nowMs() {
    return context.source().clockMicros() / 1000;
  }
}
