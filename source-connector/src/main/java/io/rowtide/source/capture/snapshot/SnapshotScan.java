package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.read.PageSize;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits every row as a new generation, whose end lets the sink remove all older rows. */
final class SnapshotScan extends Scan {
  private static final Logger log = LoggerFactory.getLogger(SnapshotScan.class);

  /** Set when all rows are out but none was left to flag as the last, so one is read again. */
  private boolean closing;

  private boolean opened;
  private long rowsEmitted;

  SnapshotScan(CapturedTable table, List<String> cursor, PageSize size, ScanContext context) {
    super(table, cursor, size, context);
  }

  @Override
  boolean hasMoreToRead() {
    return closing ? lastHeld == null : super.hasMoreToRead();
  }

  @Override
  List<String> after() {
    return closing ? List.of() : super.after();
  }

  @Override
  int rows() {
    return closing ? 1 : super.rows();
  }

  /**
   * The chunks see every earlier change, and every later one is of the generation: so the sweep at
   * its end removes only rows that the source no longer has.
   */
  @Override
  void open(long beganMicros) {
    table.chain().openGeneration();
    table.freshness().readingBegins(false);
    TableIndex index = index();
    opened = index != null;
    if (index != null) {
      index.clear();
    }
  }

  @Override
  Outcome emit(HeldChunk chunk) {
    List<String> next = chunk.chunk().next();
    boolean ends = next == null || closing;
    List<Change> changes = changes(chunk, ends);
    if (!changes.isEmpty()) {
      table.chain().resumeSnapshot(table.state().cursorAt());
    }
    EventRecord last = sendAndNote(changes);
    begun = true;
    rowsEmitted += chunk.rows().size();
    if (last != null) {
      Position reached = table.chain().last();
      context.receipts().expect(table, last, () -> table.resumeAt(ends ? null : next, reached));
      TableIndex index = index();
      if (opened && index != null) {
        index.trust();
      }
    }
    if (next != null && !closing) {
      cursor = next;
    } else if (last == null) {
      closing = true;
    } else {
      table.scanned(readMicros);
      log.info("Snapshot of {} is whole; this task read {} rows.", table.id(), rowsEmitted);
      return Outcome.DONE;
    }
    return Outcome.UNFINISHED;
  }

  private List<Change> changes(HeldChunk chunk, boolean ends) {
    Shape shape = chunk.chunk().shape();
    List<Row> rows = chunk.rows();
    long timeMs = nowMs();
    List<Change> changes = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      changes.add(
          new Change(
              shape, Op.SNAPSHOT, null, rows.get(i), timeMs, null, ends && i == rows.size() - 1));
    }
    boolean wholeTable = chunk.chunk().next() == null && (closing || cursor.isEmpty());
    if (rows.isEmpty() && wholeTable && chunk.knowsAllOthers()) {
      changes.add(new Change(shape, Op.TRUNCATE, null, null, timeMs, null, true));
    }
    return changes;
  }
}
