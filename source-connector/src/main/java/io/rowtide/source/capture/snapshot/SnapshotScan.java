package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.table.CapturedTable;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits every row as a new generation, whose end lets the sink remove all older rows. */
final class SnapshotScan extends TableScan {
  private static final Logger log = LoggerFactory.getLogger(SnapshotScan.class);

  /** Set when all rows are out but none was left to flag as the last, so one is read again. */
  private boolean closing;

  /** Whether the index has seen this generation from its start. */
  private boolean buildsIndex;

  private long rowsRead;

  SnapshotScan(CapturedTable table, ScanSource source, ScanContext context) {
    super(table, source, context, table.snapshot().resumeAfter());
    if (cursor.isEmpty()) {
      table.snapshot().restartProgress();
    }
    if (source.readsEveryRow()) {
      context.estimates().request(table);
    }
  }

  @Override
  boolean readsOneRow() {
    return closing;
  }

  /**
   * The chunks see every earlier change, and every later one is of the generation: so the sweep at
   * its end removes only rows that the source no longer has.
   */
  @Override
  void open(long beganMicros) {
    table.chain().openGeneration();
    if (source.isResumable() && !table.snapshot().isPending()) {
      table.snapshot().restart();
    }
    TableIndex index = table.index();
    buildsIndex = index != null;
    if (index != null) {
      index.clearEntries();
    }
  }

  @Override
  boolean emit(HeldChunk chunk) {
    List<String> next = closing ? null : chunk.chunk().next();
    ScanBatch batch = changes(chunk, next == null);
    if (batch.size() == 0) {
      closing = next == null;
      return false;
    }
    table.chain().resumeSnapshot(table.snapshot().cursorAt());
    send(batch);
    count(closing ? 0 : chunk.rows().size());
    TableIndex index = table.index();
    if (buildsIndex && index != null) {
      index.trust();
    }
    if (next == null) {
      log.info("Snapshot of {} is whole; this task read {} rows.", table.id(), rowsRead);
      onceDelivered(table.snapshot()::finish);
      onceDelivered(source::finished);
    } else if (source.isResumable()) {
      Position reached = table.chain().last();
      onceDelivered(() -> table.snapshot().advance(next, reached));
    }
    return next == null;
  }

  /** The count moves with the cursor, so that a restart counts no row twice. */
  private void count(int rows) {
    long timeMs = clockMicros() / 1000;
    if (source.isResumable()) {
      onceDelivered(() -> table.snapshot().count(rows, timeMs));
    } else {
      table.snapshot().count(rows, timeMs);
    }
  }

  private ScanBatch changes(HeldChunk chunk, boolean ends) {
    TableIndex index = table.index();
    ScanBatch batch = newBatch(chunk.chunk().shape(), index);
    List<Row> rows = chunk.rows();
    rowsRead += rows.size();
    boolean knowsAllSent = buildsIndex || (index != null && index.isWhole());
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      boolean last = ends && i == rows.size() - 1;
      boolean deleted = source.isSoftDeleted(row);
      // The sink's sweep takes a soft-deleted row, unless this generation may have sent it before.
      boolean mayHaveSent = batch.note(row, deleted) == TableIndex.Known.DIFFERENT || !knowsAllSent;
      if (!deleted || last || mayHaveSent) {
        batch.add(deleted ? Op.DELETE : Op.SNAPSHOT, row, last);
      }
    }
    if (rows.isEmpty() && provesTableEmpty(chunk)) {
      batch.add(Op.TRUNCATE, null, true);
      if (index != null) {
        index.rebuild();
      }
    }
    return batch;
  }

  private boolean provesTableEmpty(HeldChunk empty) {
    boolean fromFirstRow = closing || cursor.isEmpty() || !source.isResumable();
    return fromFirstRow && empty.chunk().next() == null && empty.knowsAllOthers();
  }
}
