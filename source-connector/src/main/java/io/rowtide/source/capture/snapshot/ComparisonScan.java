package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Scope;
import io.rowtide.source.capture.table.CapturedTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads every row, emits those that differ from the index, then deletes those that it did not see.
 */
final class ComparisonScan extends DifferenceScan {
  private static final Logger log = LoggerFactory.getLogger(ComparisonScan.class);

  private long beganMicros;
  private long deletedRows;

  ComparisonScan(CapturedTable table, ScanSource source, ScanContext context) {
    super(table, source, context);
  }

  @Override
  void open(long began) {
    beganMicros = began;
    index.beginPass();
  }

  /** What is left is for {@link #sweep}. */
  @Override
  boolean endReading() {
    return false;
  }

  /**
   * Deletes some of the entries that neither a chunk nor the stream has touched since the first
   * read, and so have lost their rows. Returns whether none is left.
   */
  boolean sweep() {
    ScanBatch deletes = newBatch(index.shape(), index);
    boolean swept = index.sweep(source.chunkRows(), deletes::delete);
    deletedRows += deletes.size();
    if (!table.chain().scope().equals(Scope.KEEP)) {
      send(deletes);
    }
    if (swept) {
      log.info(
          "Comparison of {} took {} ms, and found {} rows changed and {} deleted.",
          table.id(),
          (clockMicros() - beganMicros) / 1000,
          changedRows,
          deletedRows);
      onceDelivered(source::finished);
    }
    return swept;
  }
}
