package io.rowtide.source.capture.snapshot;

import io.rowtide.source.capture.table.CapturedTable;

/** Emits one row again, to show the sinks the new columns of a table that nobody is writing. */
final class SampleScan extends ResendScan {
  private final Runnable ifEmpty;

  SampleScan(CapturedTable table, ScanSource source, ScanContext context, Runnable ifEmpty) {
    super(table, source, context);
    this.ifEmpty = ifEmpty;
  }

  @Override
  boolean readsOneRow() {
    return true;
  }

  @Override
  boolean emit(HeldChunk chunk) {
    if (table.columns().areCurrent()) {
      return true;
    } else if (chunk.chunk().rows().isEmpty()) {
      ifEmpty.run();
    } else {
      super.emit(chunk);
    }
    return true;
  }
}
