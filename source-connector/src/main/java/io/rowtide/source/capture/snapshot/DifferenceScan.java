package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.index.TableIndex.Known;
import io.rowtide.source.capture.table.CapturedTable;
import java.util.List;
import java.util.Objects;

/** Emits the rows that differ from the table's index, so that reading one twice has no effect. */
class DifferenceScan extends TableScan {
  final TableIndex index;
  long changedRows;

  DifferenceScan(CapturedTable table, ScanSource source, ScanContext context) {
    super(table, source, context, List.of());
    index = Objects.requireNonNull(table.index());
  }

  @Override
  final boolean emit(HeldChunk chunk) {
    ScanBatch batch = newBatch(chunk.chunk().shape(), index);
    boolean knowsAllSent = index.isWhole() && !table.snapshot().isPending();
    // A column that was NULL throughout comes and goes with no row's hash changing.
    boolean owesColumns = !table.columns().areCurrent();
    int changed = 0;
    for (Row row : chunk.rows()) {
      boolean deleted = source.isSoftDeleted(row);
      Known known = batch.note(row, deleted);
      boolean absent = known == Known.DELETED || (known == Known.NOTHING && knowsAllSent);
      boolean differs = known != Known.SAME && !(deleted && absent);
      if (differs || (owesColumns && batch.size() == 0)) {
        batch.add(
            deleted ? Op.DELETE : absent || source.isAppendOnly() ? Op.INSERT : Op.UPDATE,
            row,
            false);
        changed++;
      }
    }
    send(batch);
    changedRows += changed;
    source.emitted(changed);
    return chunk.chunk().next() == null && endReading();
  }

  /** Called after the last chunk. Returns whether the scan is then done. */
  boolean endReading() {
    onceDelivered(source::finished);
    return true;
  }
}
