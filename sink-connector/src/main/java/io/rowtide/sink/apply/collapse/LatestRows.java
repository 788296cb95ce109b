package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The modes mirror and soft_delete, in which each key's changes fold into one write. */
final class LatestRows {
  private final TransactionChanges changes;
  private final boolean soft;

  /** The last change of each key. */
  private final int[] lasts;

  /** For a key's last change: whether the mirror should lack the key before this transaction. */
  private final boolean[] isNew;

  /** For a key's last change: whether the transaction has given every cell. */
  private final boolean[] whole;

  /** For a key's last change: whether a row that the mirror has under the key is another row. */
  private final boolean[] replaces;

  LatestRows(TransactionChanges changes, boolean soft, boolean firstLoad) {
    this.changes = changes;
    this.soft = soft;
    isNew = new boolean[changes.size()];
    whole = new boolean[changes.size()];
    replaces = new boolean[changes.size()];
    for (int change = 0; change < changes.size(); change++) {
      Op op = changes.op(change);
      if (soft && op == Op.DELETE) {
        changes.replace(change, onlyKey(changes.row(change)));
      }
      isNew[change] = op == Op.INSERT || (op == Op.SNAPSHOT && firstLoad);
      whole[change] = op != Op.DELETE && !changes.row(change).isPartial();
      replaces[change] = soft && op == Op.INSERT && !changes.mayRepeat(change);
    }
    lasts = foldByKey();
  }

  /**
   * Keys can be equal to the database and not to Java, as 1.0 and 1.00 are, so deletes go first.
   */
  void plan(WritePlanner planner, boolean trusting) {
    IntStream.Builder deletes = IntStream.builder();
    IntStream.Builder replaced = IntStream.builder();
    IntStream.Builder patches = IntStream.builder();
    IntStream.Builder upserts = IntStream.builder();
    IntStream.Builder inserts = IntStream.builder();
    for (int last : lasts) {
      // Where deleted rows are kept, one that is whole is written like any other.
      if (changes.op(last) == Op.DELETE && !(soft && whole[last])) {
        deletes.add(last);
      } else {
        (!whole[last] ? patches : isNew[last] ? inserts : upserts).add(last);
        if (whole[last] && replaces[last] && planner.keepsColumns()) {
          replaced.add(last);
        }
      }
    }
    // An upsert would leave the new row with the old one's values in dropped columns.
    planner.add(Action.DELETE, replaced.build().toArray());
    if (soft) {
      planner.patch(deletes.build().toArray(), false);
    } else {
      planner.add(Action.DELETE, deletes.build().toArray());
    }
    int[] absent = inserts.build().toArray();
    if (trusting && changes.isBulk(absent)) {
      planner.add(Action.MERGE, upserts.build().toArray());
      planner.add(Action.INSERT, absent);
    } else {
      Arrays.stream(absent).forEach(upserts);
      planner.add(Action.MERGE, upserts.build().toArray());
    }
    planner.patch(patches.build().toArray(), true);
  }

  /** Returns the change that stands for each key, in the order in which the keys first came. */
  private int[] foldByKey() {
    int[] kept = new int[changes.size()];
    if (changes.hasRisingKeys()) {
      Arrays.setAll(kept, change -> change);
      return kept;
    }
    Map<Object, Integer> places = new HashMap<>(changes.size() * 4 / 3 + 1);
    for (int change = 0; change < changes.size(); change++) {
      int next = places.size();
      Integer place = places.putIfAbsent(changes.key(change), next);
      if (place == null) {
        kept[next] = change;
      } else {
        kept[place] = fold(kept[place], change);
      }
    }
    return Arrays.copyOf(kept, places.size());
  }

  /** Returns the change that stands for both. */
  private int fold(int earlier, int later) {
    if (changes.op(earlier) == Op.DELETE && !whole[later]) {
      // The later change's missing cells are not those of the row that was deleted.
      return earlier;
    }
    changes.fill(later, earlier);
    isNew[later] = isNew[earlier];
    replaces[later] |=
        replaces[earlier] || (changes.op(earlier) == Op.DELETE && changes.op(later) != Op.DELETE);
    whole[later] =
        changes.op(later) == Op.DELETE ? whole[earlier] : !changes.row(later).isPartial();
    return later;
  }

  /** A delete's other cells may be NULL only because the source did not log them. */
  private Row onlyKey(Row row) {
    @Nullable Object[] cells = new Object[row.size()];
    Arrays.fill(cells, Unchanged.CELL);
    changes.shape().key().forEach(index -> cells[index] = row.cell(index));
    return new Row(cells);
  }
}
