package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** Folds the changes of one shape into one write for each key. */
public final class Collapse {
  /**
   * A key's last row.
   *
   * @param isNew whether the mirror should lack the key before this run
   * @param whole whether the run has given every cell
   */
  private record Last(Row row, boolean deleted, boolean isNew, boolean whole) {}

  private final Shape shape;
  private final boolean firstLoad;
  private final Map<Object, Last> byKey;

  /** In a first load, the mirror holds no row from before the snapshot. */
  public Collapse(Shape shape, boolean firstLoad, int expectedSize) {
    this.shape = shape;
    this.firstLoad = firstLoad;
    byKey = new LinkedHashMap<>(expectedSize * 4 / 3 + 1);
  }

  /** Takes a row, which may have further cells after those of the shape. */
  public void add(Op op, Row row) {
    boolean isNew = op == Op.INSERT || (op == Op.SNAPSHOT && firstLoad);
    boolean deleted = op == Op.DELETE;
    byKey.merge(
        row.key(shape),
        new Last(row, deleted, isNew, !deleted && !row.isPartial()),
        Collapse::fold);
  }

  private static Last fold(Last earlier, Last later) {
    if (earlier.deleted() && !later.whole()) {
      // Its missing cells are not those of the row that was deleted.
      return earlier;
    }
    Row row = later.row().over(earlier.row());
    boolean whole = later.deleted() ? earlier.whole() : later.whole() || !row.isPartial();
    return new Last(row, later.deleted(), earlier.isNew(), whole);
  }

  /** Where deleted rows are kept, one that is whole is written like any other. */
  public Writes writes(boolean keepsDeleted) {
    Writes writes =
        new Writes(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Last last : byKey.values()) {
      if (last.deleted() && !(keepsDeleted && last.whole())) {
        writes.deletes().add(last.row());
      } else if (!last.whole()) {
        writes.patches().add(last.row());
      } else {
        (last.isNew() ? writes.inserts() : writes.upserts()).add(last.row());
      }
    }
    return writes;
  }
}
