package io.rowtide.sink.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** Folds the changes of one shape into one write for each key. */
public final class Collapse {
  /** A key's last row, and whether the mirror should lack the key before this run. */
  private record Last(Row row, boolean deleted, boolean isNew) {}

  private final Shape shape;
  private final boolean firstLoad;
  private final Map<Object, Last> byKey;
  private boolean truncate;

  /** In a first load, the mirror holds no row from before the snapshot. */
  public Collapse(Shape shape, boolean firstLoad, int expectedSize) {
    this.shape = shape;
    this.firstLoad = firstLoad;
    byKey = new LinkedHashMap<>(expectedSize * 4 / 3 + 1);
  }

  public void truncate() {
    byKey.clear();
    truncate = true;
  }

  /** Takes a row, which may have further cells after those of the shape. */
  public void add(Op op, Row row) {
    boolean isNew = truncate || op == Op.INSERT || (op == Op.SNAPSHOT && firstLoad);
    byKey.merge(row.key(shape), new Last(row, op == Op.DELETE, isNew), Collapse::fold);
  }

  private static Last fold(Last earlier, Last later) {
    if (earlier.deleted() && later.row().isPartial()) {
      // Its missing cells are not those of the row that was deleted.
      return earlier;
    }
    return new Last(later.row().over(earlier.row()), later.deleted(), earlier.isNew());
  }

  public Writes writes() {
    Writes writes =
        new Writes(
            truncate, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Last last : byKey.values()) {
      if (last.deleted()) {
        writes.deletes().add(last.row());
      } else if (last.row().isPartial()) {
        writes.patches().add(last.row());
      } else {
        (last.isNew() ? writes.inserts() : writes.upserts()).add(last.row());
      }
    }
    return writes;
  }
}
