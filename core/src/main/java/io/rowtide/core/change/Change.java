package io.rowtide.core.change;

import io.rowtide.core.chain.Link;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change to one table. It never changes a key: that is a delete and an insert.
 *
 * @param before the old row, if the source gave it. A delete has at least its key cells.
 * @param after the new row; null for a delete or a truncate
 * @param sourceTimeMs when the source committed the change, or when the row was read
 * @param link its place in the table's chain; null on a topic that has no chain
 * @param endsSnapshot set on the last row of a whole snapshot, or on the truncate that stands for
 *     the snapshot of an empty table
 */
public record Change(
    Shape shape,
    Op op,
    @Nullable Row before,
    @Nullable Row after,
    long sourceTimeMs,
    @Nullable Link link,
    boolean endsSnapshot) {

  /** A change as its source first has it, with no place in a chain yet. */
  public static Change of(
      Shape shape, Op op, @Nullable Row before, @Nullable Row after, long sourceTimeMs) {
    return new Change(shape, op, before, after, sourceTimeMs, null, false);
  }

  public Change linked(Link place) {
    return new Change(shape, op, before, after, sourceTimeMs, place, endsSnapshot);
  }

  /** The row that holds the key. A truncate has none. */
  public Row row() {
    return Objects.requireNonNull(after != null ? after : before, "a truncate has no row");
  }

  /** A generous estimate of the heap that this change holds. */
  public long bytes() {
    return 160 + (before == null ? 0 : before.bytes()) + (after == null ? 0 : after.bytes());
  }
}
