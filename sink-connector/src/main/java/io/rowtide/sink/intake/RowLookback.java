package io.rowtide.sink.intake;

import java.util.OptionalLong;

/**
 * Finds a row for a task whose first record says too little. Only a row tells whether a tombstone
 * repeats a delete or is one, and what columns and key its table has. The search goes back through
 * the partition, and failing that awaits the next row. Nothing is applied or committed meanwhile.
 */
final class RowLookback {
  private static final int GROWTH = 16;

  /** What to do with a record that arrives during the search. */
  enum Step {
    /** It will come again. */
    SKIP,
    /** Read it, only to learn its form. */
    PEEK,
    /** The search is over. Decode it, and all that follow. */
    RESUME
  }

  private final long start;
  private long from;
  private boolean seekIsDue;
  private boolean returning;

  RowLookback(long start) {
    this.start = start;
    from = start;
    goBack();
  }

  long start() {
    return start;
  }

  /** Whether there is no row before the start to be found. */
  boolean isExhausted() {
    return from == 0;
  }

  Step next(long offset, boolean found) {
    if (seekIsDue) {
      return Step.SKIP;
    } else if (returning || (found && offset == start)) {
      return Step.RESUME;
    } else if (offset < start || (isExhausted() && !found)) {
      return Step.PEEK;
    } else if (found) {
      foundLater();
    } else {
      goBack();
    }
    return Step.SKIP;
  }

  /** Goes back to the start, from a row after it. */
  void foundLater() {
    returning = true;
    seekIsDue = true;
  }

  /** Where the next records must come from, if not from where the last ended. */
  OptionalLong takeSeek() {
    boolean due = seekIsDue;
    seekIsDue = false;
    return due ? OptionalLong.of(returning ? start : from) : OptionalLong.empty();
  }

  private void goBack() {
    seekIsDue = from > 0;
    from = Math.max(0, start - GROWTH * Math.max(1, start - from));
  }
}
