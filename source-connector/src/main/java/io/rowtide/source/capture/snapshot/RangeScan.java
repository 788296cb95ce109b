package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.table.CapturedTable;
import java.util.List;

/**
 * Emits the rows of one range, and then an event that has the sinks sweep that range. A truncate
 * would mislead other consumers, so that event repeats the table's first row.
 */
final class RangeScan extends TableScan {
  private final Scope.Range range;
  private final Runnable ifEmpty;
  private long floor;
  private boolean closing;

  RangeScan(
      CapturedTable table,
      ScanSource source,
      ScanContext context,
      Scope.Range range,
      Runnable ifEmpty) {
    super(table, source, context, List.of());
    this.range = range;
    this.ifEmpty = ifEmpty;
  }

  @Override
  boolean readsOneRow() {
    return closing;
  }

  /**
   * As with a generation, the chunks see every earlier change, and every later one is above this.
   */
  @Override
  void open(long beganMicros) {
    floor = table.chain().raiseSeq(clockMicros());
  }

  @Override
  boolean emit(HeldChunk chunk) {
    List<Row> rows = chunk.rows();
    if (!closing) {
      send(chunk, rows);
      closing = chunk.chunk().next() == null;
      return false;
    } else if (chunk.chunk().rows().isEmpty()) {
      ifEmpty.run();
      return true;
    } else if (rows.isEmpty()) {
      return false;
    }
    table.chain().setScope(Scope.sweeping(floor, range));
    send(chunk, rows.subList(0, 1));
    table.chain().setScope(Scope.SWEEP);
    onceDelivered(source::finished);
    return true;
  }

  private void send(HeldChunk chunk, List<Row> rows) {
    ScanBatch batch = newBatch(chunk.chunk().shape(), null);
    rows.forEach(row -> batch.add(Op.SNAPSHOT, row, false));
    send(batch);
  }
}
