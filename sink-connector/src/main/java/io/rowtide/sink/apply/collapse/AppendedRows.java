package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The mode append, in which each change adds a row and no row is ever changed. */
final class AppendedRows {
  private AppendedRows() {}

  static void plan(TransactionChanges changes, WritePlanner planner) {
    boolean keyed = !changes.shape().key().isEmpty();
    if (keyed && IntStream.range(0, changes.size()).anyMatch(at -> changes.row(at).isPartial())) {
      fill(changes);
    }
    IntStream.Builder whole = IntStream.builder();
    IntStream.Builder partial = IntStream.builder();
    for (int change = 0; change < changes.size(); change++) {
      Row row = changes.row(change);
      if (row.isPartial() && (!keyed || changes.op(change) == Op.DELETE)) {
        changes.replace(change, row.over(new Row(new Object[row.size()])));
        changes.markPartial(change);
      }
      (changes.row(change).isPartial() ? partial : whole).add(change);
    }
    planner.add(Action.INSERT, whole.build().toArray());
    planner.patch(partial.build().toArray(), false);
  }

  /** Gives each change what earlier ones say of its unchanged cells. */
  private static void fill(TransactionChanges changes) {
    Map<Object, Integer> lastByKey = new HashMap<>();
    for (int change = 0; change < changes.size(); change++) {
      Object key = changes.key(change);
      Integer last = lastByKey.remove(key);
      if (last != null) {
        changes.fill(change, last);
      }
      if (changes.op(change) != Op.DELETE) {
        lastByKey.put(key, change);
      }
    }
  }
}
