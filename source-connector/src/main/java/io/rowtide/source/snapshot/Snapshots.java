package io.rowtide.source.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.emit.CapturedTable;
import io.rowtide.source.emit.Emitter;
import io.rowtide.source.emit.EventRecord;
import io.rowtide.source.offset.LogOffset;
import io.rowtide.source.offset.StoredOffsets;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the snapshots that tables need, between reads of the stream. While one chunk waits for the
 * stream, the next are read.
 */
public final class Snapshots {
  private static final Logger log = LoggerFactory.getLogger(Snapshots.class);
  private static final long RETRY_MICROS = 250_000;

  private static final int MOST_HELD = 64;

  private record Held(Scan scan, HeldChunk rows) {}

  private final Settings settings;
  private final ChunkSource source;
  private final Emitter emitter;
  private final Receipts receipts;
  private final long chunkBytes;
  private final Map<CapturedTable, Scan> scans = new LinkedHashMap<>();

  /**
   * Nothing is read until the stream has passed this. At first it is the task's start: a generation
   * must not open on a replayed event, which the sink would drop.
   */
  private Point barrier;

  /** In the order in which they were read, and will be emitted. */
  private final Deque<Held> held = new ArrayDeque<>();

  public Snapshots(Settings settings, ChunkSource source, Emitter emitter, Point start) {
    this.settings = settings;
    this.source = source;
    this.emitter = emitter;
    barrier = start;
    receipts = new Receipts(SourceSettings.isFenced(settings));
    chunkBytes = settings.get(SourceSettings.BUFFER_BYTES) / 4;
  }

  /** Reads the table from its first row, in place of any snapshot of it that is under way. */
  public void restart(CapturedTable table) {
    cancel(table);
    table.suspect(false);
    table.resumeAt(List.of());
    resume(table, List.of());
  }

  public void resume(CapturedTable table, List<String> cursor) {
    int rows = settings.get(SourceSettings.CHUNK_ROWS, table.id()).intValue();
    scans.put(table, new Scan(table, cursor, new PageSize(rows, chunkBytes)));
  }

  public void cancel(CapturedTable table) {
    scans.remove(table);
    receipts.cancel(table);
    drop(table);
  }

  public boolean isDue(CapturedTable table) {
    return scans.containsKey(table);
  }

  /** Whether a whole snapshot of the table is still to come. */
  public boolean isAhead(CapturedTable table) {
    Scan scan = scans.get(table);
    return scan != null && !scan.begun;
  }

  /** Every change that the stream emits must be shown here. */
  public void observe(CapturedTable table, Change change) {
    if (held.isEmpty()) {
      return;
    }
    boolean fits = true;
    long grown = 0;
    for (Held chunk : held) {
      fits &= !chunk.scan().table.equals(table) || chunk.rows().apply(change);
      grown += chunk.rows().grownBytes();
    }
    if (!fits || grown > chunkBytes) {
      drop(table);
    }
  }

  /** The table's chunks will be read again. */
  private void drop(CapturedTable table) {
    for (Iterator<Held> chunks = held.iterator(); chunks.hasNext(); ) {
      Held stale = chunks.next();
      if (stale.scan().table.equals(table)) {
        barrier = stale.rows().chunk().point();
        stale.scan().lastHeld = null;
        chunks.remove();
      }
    }
  }

  /** Reads a chunk or emits one, if either can be done now. Returns whether it did. */
  public boolean step() throws SQLException, InterruptedException {
    Held first = held.peek();
    if (first == null || !first.rows().chunk().point().isPassed()) {
      return !scans.isEmpty() && hasRoom() && barrier.isPassed() && read();
    }
    held.remove();
    if (held.stream().noneMatch(later -> later.scan().equals(first.scan()))) {
      first.scan().lastHeld = null;
    }
    emit(first.scan(), first.rows());
    return true;
  }

  private boolean hasRoom() {
    return held.size() < MOST_HELD
        && held.stream().mapToLong(chunk -> chunk.rows().readBytes()).sum() < chunkBytes;
  }

  /** Moves the tables' stored cursors past what Kafka has. Returns whether any moved. */
  public boolean settle(StoredOffsets stored) throws SQLException {
    return receipts.collect(source, stored);
  }

  private boolean read() throws SQLException, InterruptedException {
    long now = source.clockMicros();
    Optional<Scan> due =
        scans.values().stream()
            .filter(s -> s.notBeforeMicros <= now && s.hasMoreToRead())
            .findFirst();
    if (due.isEmpty()) {
      return false;
    }
    Scan scan = due.get();

    Optional<Chunk> chunk = source.read(scan.table.id(), scan.after(), scan.rows(), chunkBytes);
    if (chunk.isEmpty() || !source.ownsStream()) {
      // To the back of the queue, or a few tables that cannot be read would starve the rest.
      scans.remove(scan.table);
      scans.put(scan.table, scan);
      scan.notBeforeMicros = source.clockMicros() + RETRY_MICROS;
      return false;
    }
    if (!scan.begun && scan.lastHeld == null) {
      // The chunks see every earlier change, and every later one is of the generation: so the
      // sweep at its end removes only rows that the source no longer has.
      scan.table.chain().openGeneration();
    }
    scan.size.learnFrom(chunk.get().rows());
    scan.lastHeld = chunk.get();
    held.add(new Held(scan, new HeldChunk(chunk.get())));
    return true;
  }

  private void emit(Scan scan, HeldChunk chunk) {
    Shape shape = chunk.chunk().shape();
    List<String> next = chunk.chunk().next();
    List<Row> rows = chunk.rows();
    LogOffset asOf = source.offset();
    long timeMs = source.clockMicros() / 1000;
    boolean ends = next == null || scan.closing;
    boolean wholeTable = next == null && (scan.closing || scan.cursor.isEmpty());

    EventRecord last = null;
    for (int i = 0; i < rows.size(); i++) {
      boolean flagged = ends && i == rows.size() - 1;
      Change row = new Change(shape, Op.SNAPSHOT, null, rows.get(i), timeMs, null, flagged);
      last = emitter.read(scan.table, row, asOf);
    }
    if (rows.isEmpty() && wholeTable && chunk.knowsAllOthers()) {
      Change empty = new Change(shape, Op.TRUNCATE, null, null, timeMs, null, true);
      last = emitter.read(scan.table, empty, asOf);
    }
    scan.begun = true;
    scan.rowsEmitted += rows.size();

    if (last != null) {
      receipts.expect(scan.table, last, ends ? null : next);
    }
    if (next != null && !scan.closing) {
      scan.cursor = next;
    } else if (last == null) {
      scan.closing = true;
    } else {
      scans.remove(scan.table);
      scan.table.scanned(source.clockMicros() - scan.table.state().generation());
      log.info("Snapshot of {} is whole; this task read {} rows.", shape.table(), scan.rowsEmitted);
    }
  }
}
