package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.read.PageSize;
import java.util.List;

/** Emits one row again, to show the sinks the new columns of a table that nobody is writing. */
final class SampleScan extends Scan {
  SampleScan(CapturedTable table, ScanContext context) {
    super(table, List.of(), new PageSize(1, Long.MAX_VALUE), context);
  }

  @Override
  boolean hasMoreToRead() {
    return lastHeld == null;
  }

  @Override
  int rows() {
    return 1;
  }

  /** An empty table has no row to show, but its snapshot is one event. */
  @Override
  Outcome emit(HeldChunk chunk) {
    if (table.hasShownColumns()) {
      return Outcome.DONE;
    } else if (chunk.chunk().rows().isEmpty()) {
      return Outcome.NEEDS_SNAPSHOT;
    }
    sendAndNote(
        chunk.rows().stream()
            .map(row -> Change.of(chunk.chunk().shape(), Op.SNAPSHOT, null, row, nowMs()))
            .toList());
    return Outcome.DONE;
  }
}
