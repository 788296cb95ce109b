package io.rowtide.sink.store;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.fault.Fault;
import io.rowtide.sink.fault.TableBlockedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a commit. A <em>live</em> row is one that stands for a row of the source's: any row
 * in the mode mirror, one that is not marked deleted in soft_delete, the current version in
 * history, and a key's last row in append, unless that is a delete. To <em>remove</em> a live row
 * is to delete it, to mark it deleted, to close it, or to append a delete, in the same four modes.
 * A live row that is replaced keeps its cells in the columns of {@link MirrorSchema#kept}. One that
 * is marked deleted does not. If the schema has a shard, only that shard's rows are meant.
 */
public sealed interface WriteStep {
  /** What to do with rows. Only in append can two rows of a step have the same key. */
  enum Action {
    /** Add the rows. It is a fault of the rows if the mirror has one of their keys. */
    INSERT,
    /**
     * Add each row, in place of any that has its key. In history, a current version with the same
     * values stays and takes the row's {@code _seen_seq}, and one with others is closed.
     */
    MERGE,
    /** Delete the rows that have these keys. */
    DELETE,
    /**
     * The rows all leave the same cells unchanged, which come from the key's live row. The result
     * replaces that row, or follows it in history and append. With no live row, append adds a
     * partial row, and the other modes add none.
     */
    PATCH,
    /** The same, with the outcome {@link Outcome.RowMissing} if a row is not written. */
    PATCH_EXISTING,
    /** In history, close each key's current version that is older, as of the row's time. */
    CLOSE
  }

  /** Rows, and what to do with them. */
  record OfRows(Action action, Rows rows) implements WriteStep {}

  /** Moves a shard's values in all of its rows. Its commit has no other step. */
  record Move(List<CellMove> moves) implements WriteStep {}

  /** Removes every live row. */
  record Truncate(EventStamp at) implements WriteStep {}

  /**
   * Removes the live rows that no event has brought since a {@code _seq}.
   *
   * @param refusal if it is given, and there is such a row, throw {@link TableBlockedException}
   *     with it instead
   */
  record Sweep(long floor, EventStamp at, @Nullable Fault refusal) implements WriteStep {}

  /**
   * Removes the live rows of a range that no event has brought since a {@code _seq}. If the store
   * cannot select just those, the outcome is {@link Outcome.RangeUnknown}.
   */
  record SweepRange(Scope.RangeSweep sweep, EventStamp at) implements WriteStep {}

  /**
   * Keeps rows of a full refresh beside the mirror.
   *
   * @param earlier how many it should have already. At zero, the rows of any other refresh go.
   */
  record Stage(Rows rows, long earlier, Scope.@Nullable Range range) implements WriteStep {}

  /**
   * Merges the staged rows into the mirror, and removes the other live rows of the range.
   *
   * @param staged how many there must be, or else the outcome is {@link Outcome.StagedRowsLost}
   * @param floor the {@code _seq} at which the refresh began
   */
  record Swap(long staged, Scope.@Nullable Range range, long floor, EventStamp at)
      implements WriteStep {}
}
