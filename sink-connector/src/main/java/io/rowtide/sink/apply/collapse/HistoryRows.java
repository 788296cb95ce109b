package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The mode history, in which a change opens a version of its row and closes the one before. A
 * version is known by the change that opens it.
 */
final class HistoryRows {
  private static final int NONE = -1;

  /** One key's state within the run. */
  private static final class KeyState {
    /** Its open version; none after a delete. */
    int last = NONE;

    /** Whether the version that the mirror has, or that a reading gives it, is to be closed. */
    boolean closes;
  }

  private final TransactionChanges changes;
  private final Map<Object, KeyState> byKey = new HashMap<>();

  /** Versions that open only if they differ from the mirror's current one. */
  private final IntStream.Builder readings = IntStream.builder();

  /** For each key, the change that ends the mirror's current version. */
  private final IntStream.Builder closings = IntStream.builder();

  private final IntStream.Builder whole = IntStream.builder();

  /** Versions whose unchanged cells are those of the version that is to be closed. */
  private final IntStream.Builder partial = IntStream.builder();

  private HistoryRows(TransactionChanges changes) {
    this.changes = changes;
  }

  static void plan(TransactionChanges changes, WritePlanner planner) {
    for (int next = 0; next < changes.size(); ) {
      HistoryRows run = new HistoryRows(changes);
      while (next < changes.size() && run.add(next)) {
        next++;
      }
      planner.add(Action.MERGE, run.readings.build().toArray());
      planner.patch(run.partial.build().toArray(), true);
      planner.add(Action.CLOSE, run.closings.build().toArray());
      planner.add(Action.INSERT, run.whole.build().toArray());
    }
  }

  /** Takes a change, or returns false if it must be compared with a version not yet written. */
  private boolean add(int change) {
    KeyState key = byKey.computeIfAbsent(changes.key(change), unused -> new KeyState());
    int last = key.last;
    boolean deletes = changes.op(change) == Op.DELETE;
    boolean lacksCells = changes.row(change).isPartial();
    if (changes.mayRepeat(change) && !deletes && !lacksCells) {
      if (last == NONE && !key.closes) {
        key.last = change;
        readings.add(change);
        return true;
      } else if (last != NONE && changes.row(last).isPartial()) {
        return false;
      } else if (last != NONE && changes.row(last).equals(changes.row(change))) {
        changes.see(last, change);
        return true;
      }
    }
    if (!key.closes) {
      key.closes = true;
      closings.add(change);
    } else if (last != NONE) {
      changes.close(last, change);
    } else if (lacksCells) {
      // Its missing cells are not those of the row that was deleted.
      return true;
    }
    key.last = deletes ? NONE : change;
    if (!deletes) {
      if (last != NONE) {
        changes.fill(change, last);
      }
      (changes.row(change).isPartial() ? partial : whole).add(change);
    }
    return true;
  }
}
