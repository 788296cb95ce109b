package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.index.StreamIndexes;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the snapshots and comparisons that tables need, between reads of the stream. While one chunk
 * waits for the stream, the next are read.
 */
public final class Snapshots {
  private static final Logger log = LoggerFactory.getLogger(Snapshots.class);
  private static final long RETRY_MICROS = 250_000;

  private static final int MOST_HELD = 64;

  private record Held(Scan scan, HeldChunk rows) {}

  private final Settings settings;
  private final ChunkSource source;
  private final ScanContext context;
  private final Receipts receipts;
  private final long chunkBytes;
  private final Map<CapturedTable, Scan> scans = new LinkedHashMap<>();

  /**
   * Nothing is read until the stream has passed this. At first it is the task's start: a generation
   * must not open on a replayed event, which the sink would drop.
   */
  private LogPoint barrier;

  /** In the order in which they were read, and will be emitted. */
  private final Deque<Held> held = new ArrayDeque<>();

  /** The scan that has read all its rows, and has yet to send its deletes. */
  private @Nullable Scan finishing;

  private boolean lastWasSnapshot;

  public Snapshots(
      Settings settings,
      ChunkSource source,
      Emitter emitter,
      StreamIndexes indexes,
      LogPoint start) {
    this.settings = settings;
    this.source = source;

    barrier = start;
    receipts = new Receipts(SourceSettings.isFenced(settings));
    context = new ScanContext(source, emitter, receipts, indexes);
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
    scans.put(table, new SnapshotScan(table, cursor, pageSize(table), context));
  }

  /**
   * Sends what differs from the table's index. With none to go by, that takes a snapshot. No scan
   * of it may be due.
   */
  public void compare(CapturedTable table) throws SQLException {
    TableIndex index = context.indexes().of(table.id());
    if (index == null || !index.isWhole()) {
      log.info(
          "Snapshot of {} is due: it may have changed unlogged, and this worker has no index of its rows.",
          table.id());
      restart(table);
    } else {
      scans.put(table, new ComparisonScan(table, pageSize(table), context, source.now()));
    }
  }

  /** Sends one row with the catalog's columns. No scan of the table may be due. */
  public void sample(CapturedTable table) {
    scans.put(table, new SampleScan(table, context));
  }

  private PageSize pageSize(CapturedTable table) {
    return new PageSize(settings.get(SourceSettings.CHUNK_ROWS, table.id()).intValue(), chunkBytes);
  }

  public void cancel(CapturedTable table) {
    finishing = finishing != null && finishing.table.equals(table) ? null : finishing;
    scans.remove(table);
    receipts.cancel(table);
    drop(table);
  }

  public boolean isDue(CapturedTable table) {
    return scans.containsKey(table);
  }

  /** Whether a whole snapshot of the table is still to come. */
  public boolean isAhead(CapturedTable table) {
    return scans.get(table) instanceof SnapshotScan scan && !scan.begun;
  }

  /** Every change that the stream emits must be shown here. */
  public void observe(CapturedTable table, Change change) {
    TableIndex index = context.indexes().of(table.id());
    if (index != null) {
      index.note(change);
    }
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
    if (finishing != null) {
      conclude(finishing, finishing.finish());
      return true;
    }
    Held first = held.peek();
    if (first == null || !first.rows().chunk().point().isPassed()) {
      return !scans.isEmpty() && hasRoom() && barrier.isPassed() && read();
    }
    held.remove();
    if (held.stream().noneMatch(later -> later.scan().equals(first.scan()))) {
      first.scan().lastHeld = null;
    }
    conclude(first.scan(), first.scan().emit(first.rows()));
    return true;
  }

  private void conclude(Scan scan, Scan.Outcome outcome) {
    finishing = outcome == Scan.Outcome.UNFINISHED && scan.isFinishing() ? scan : null;
    if (outcome == Scan.Outcome.DONE) {
      scans.remove(scan.table);
    } else if (outcome == Scan.Outcome.NEEDS_SNAPSHOT) {
      restart(scan.table);
    }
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
    // Snapshots and the other scans take turns, so that neither holds the other up.
    Optional<Scan> due =
        scans.values().stream()
            .filter(s -> s.notBeforeMicros <= now && s.hasMoreToRead())
            .min(Comparator.comparing(s -> s instanceof SnapshotScan == lastWasSnapshot));
    if (due.isEmpty()) {
      return false;
    }
    Scan scan = due.get();
    lastWasSnapshot = scan instanceof SnapshotScan;

    Optional<Chunk> chunk = source.read(scan.table.id(), scan.after(), scan.rows(), chunkBytes);
    if (chunk.isEmpty() || !source.ownsStream()) {
      // To the back of the queue, or a few tables that cannot be read would starve the rest.
      scans.remove(scan.table);
      scans.put(scan.table, scan);
      scan.notBeforeMicros = source.clockMicros() + RETRY_MICROS;
      return false;
    }
    scan.readMicros += source.clockMicros() - now;
    if (!scan.begun && scan.lastHeld == null) {
      scan.open(now);
    }
    scan.size.learnFrom(chunk.get().rows());
    scan.lastHeld = chunk.get();
    held.add(new Held(scan, new HeldChunk(chunk.get())));
    return true;
  }
}
