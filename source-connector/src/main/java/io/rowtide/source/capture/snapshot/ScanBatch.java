package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.source.capture.index.TableIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the changes that one step of a scan emits, and keeps the table's index in step. */
final class ScanBatch {
  private final Shape shape;
  private final @Nullable TableIndex index;
  private final long timeMs;
  private final List<Change> changes = new ArrayList<>();

  ScanBatch(Shape shape, @Nullable TableIndex index, long timeMs) {
    this.shape = shape;
    this.index = index;
    this.timeMs = timeMs;
    if (index != null) {
      index.follow(shape);
    }
  }

  /** Notes a row in the index. If its key was sent in another spelling, that is deleted. */
  TableIndex.Known note(Row row, boolean softDeleted) {
    return index == null ? TableIndex.Known.NOTHING : index.note(row, softDeleted, this::delete);
  }

  void add(Op op, @Nullable Row row, boolean endsSnapshot) {
    boolean deletes = op == Op.DELETE;
    changes.add(
        new Change(
            shape, op, deletes ? row : null, deletes ? null : row, timeMs, null, endsSnapshot));
  }

  void delete(Row key) {
    add(Op.DELETE, key, false);
  }

  int size() {
    return changes.size();
  }

  TableBatch build() {
    return new TableBatch(shape, changes);
  }
}
