package io.rowtide.sink.store;

import io.rowtide.sink.fault.BadValueException;

/** What became of a write. Only a committed one has changed any row. */
public sealed interface Outcome {
  /** The write took effect, and the mirror is now in this state. */
  record Committed(MirrorState state) implements Outcome {}

  /** The ledger or the mirror is no longer as it was read. Read both, and admit again. */
  record Conflict() implements Outcome {}

  /**
   * The store cannot take one of the rows, so fewer rows might succeed.
   *
   * @param hasRemedy false if the fault gives only the target's reason
   */
  record Rejected(BadValueException fault, boolean hasRemedy) implements Outcome {}

  /** A patch that requires its rows has found one missing. */
  record RowMissing() implements Outcome {}

  /** The mirror's column does not show which rows the source has in a range. */
  record RangeUnknown() implements Outcome {}

  /** The rows that a full refresh had staged are gone, or no longer fit the mirror. */
  record StagedRowsLost() implements Outcome {}

  default boolean isCommitted() {
    return this instanceof Committed;
  }
}
