package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.table.CapturedTable;
import java.util.List;

/** Emits rows again, changed or not. It opens no generation, so the sink sweeps nothing. */
class ResendScan extends TableScan {
  ResendScan(CapturedTable table, ScanSource source, ScanContext context) {
    super(table, source, context, List.of());
  }

  @Override
  boolean emit(HeldChunk chunk) {
    ScanBatch batch = newBatch(chunk.chunk().shape(), table.index());
    for (Row row : chunk.rows()) {
      boolean deleted = source.isSoftDeleted(row);
      batch.note(row, deleted);
      batch.add(deleted ? Op.DELETE : Op.SNAPSHOT, row, false);
    }
    send(batch);
    source.emitted(batch.size());
    return chunk.chunk().next() == null;
  }
}
