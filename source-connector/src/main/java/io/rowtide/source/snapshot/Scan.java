package io.rowtide.source.snapshot;

import io.rowtide.source.emit.CapturedTable;
import io.rowtide.source.read.PageSize;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One table's snapshot in progress. */
final class Scan {

  final CapturedTable table;
  final PageSize size;

  /** The key after which the next chunk to be emitted begins. */
  List<String> cursor;

  /** The latest of its chunks that have been read and not emitted. */
  @Nullable Chunk lastHeld;

  /** Whether any of its chunks has been emitted, by this task or an earlier one. */
  boolean begun;

  /** Set when all rows are out but none was left to flag as the last, so one is read again. */
  boolean closing;

  long notBeforeMicros;
  long rowsEmitted;

  Scan(CapturedTable table, List<String> cursor, PageSize size) {
    this.table = table;
    this.cursor = cursor;
    this.size = size;
    begun = !cursor.isEmpty();
  }

  boolean hasMoreToRead() {
    return lastHeld == null || (!closing && lastHeld.next() != null);
  }

  /** The key after which the next chunk to be read begins. */
  List<String> after() {
    return closing
        ? List.of()
        : lastHeld == null ? cursor : Objects.requireNonNull(lastHeld.next());
  }

  int rows() {
    return closing ? 1 : size.rows();
  }
}
