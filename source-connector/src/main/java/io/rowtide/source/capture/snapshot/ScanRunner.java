package io.rowtide.source.capture.snapshot;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scans that tables need, at most one for each table, a chunk at a time. Beside a log,
 * each chunk is held until the log has passed the point at which it was read, and meanwhile the
 * next are read. With no log, a chunk is emitted as soon as it is read.
 */
public final class ScanRunner {
  private static final long RETRY_MICROS = 250_000;
  private static final int MOST_HELD = 64;

  private record Waiting(TableScan scan, HeldChunk rows) {}

  private final ScanContext context;
  private final boolean hasLog;
  private final long mostHeldBytes;
  private final Map<CapturedTable, TableScan> scans = new LinkedHashMap<>();

  /** In the order in which they were read, and will be emitted. */
  private final Deque<Waiting> held = new ArrayDeque<>();

  /**
   * Nothing is read until the stream has passed this. At first it is the task's start: a generation
   * must not open on a replayed event, which the sink would drop.
   */
  private LogPoint barrier;

  /** The scan that has read all its rows, and has yet to send its deletes. */
  private @Nullable ComparisonScan sweeping;

  private TableScan.Turn lastTurn = TableScan.Turn.OTHER;
  private boolean finishedOne;
  private boolean catalogStale;

  private ScanRunner(ScanContext context, boolean hasLog, LogPoint start, long mostHeldBytes) {
    this.context = context;
    this.hasLog = hasLog;
    this.mostHeldBytes = mostHeldBytes;
    barrier = start;
  }

  /** Under log and trigger capture. Nothing is read until the log has passed the start. */
  public static ScanRunner besideLog(
      Settings settings, ChunkSource source, Emitter emitter, LogPoint start) {
    return new ScanRunner(
        ScanContext.besideLog(settings, source, emitter),
        true,
        start,
        SourceSettings.chunkBytes(settings));
  }

  /** Under query capture. */
  public static ScanRunner withoutLog(Settings settings, SourceClient source, Emitter emitter) {
    ScanContext context = ScanContext.withoutLog(source, emitter, ReadThrottle.of(settings));
    return new ScanRunner(context, false, LogPoint.PASSED, Long.MAX_VALUE);
  }

  /** Polls bring the latest changes, and so keep to no limit. */
  public static ScanRunner ofPolls(SourceClient source, Emitter emitter) {
    ScanContext context = ScanContext.withoutLog(source, emitter, new ReadThrottle(0));
    return new ScanRunner(context, false, LogPoint.PASSED, Long.MAX_VALUE);
  }

  /** Sends every row as a generation, from where the table's snapshot stands. */
  public void snapshot(CapturedTable table, ScanSource source) {
    scans.put(table, new SnapshotScan(table, source, context));
  }

  /** Sends what differs from the table's index, and deletes the rows that the source lacks. */
  public void compare(CapturedTable table, ScanSource source) {
    scans.put(table, new ComparisonScan(table, source, context));
  }

  /** Sends what differs from the table's index, among some of its rows. */
  public void sendDifferences(CapturedTable table, ScanSource source) {
    scans.put(table, new DifferenceScan(table, source, context));
  }

  /** Sends some rows, whether they have changed or not. */
  public void resend(CapturedTable table, ScanSource source) {
    scans.put(table, new ResendScan(table, source, context));
  }

  /** Sends one row with the catalog's columns, or runs an action if the table has no row. */
  public void sample(CapturedTable table, ScanSource source, Runnable ifEmpty) {
    scans.put(table, new SampleScan(table, source, context, ifEmpty));
  }

  /** Sends the rows of a range and has it swept, or runs an action if the table has no row. */
  public void sweep(CapturedTable table, ScanSource source, Scope.Range range, Runnable ifEmpty) {
    scans.put(table, new RangeScan(table, source, context, range, ifEmpty));
  }

  public void cancel(CapturedTable table) {
    sweeping = sweeping != null && sweeping.table.equals(table) ? null : sweeping;
    Optional.ofNullable(scans.remove(table)).ifPresent(scan -> scan.source.cancelled());
    context.acks().cancel(table);
    dropHeld(table);
  }

  public boolean isEmpty() {
    return scans.isEmpty();
  }

  public boolean isScanning(CapturedTable table) {
    return scans.containsKey(table);
  }

  /** Whether a whole snapshot of the table is still to come. */
  public boolean isSnapshotAhead(CapturedTable table) {
    return scans.get(table) instanceof SnapshotScan scan && !scan.begun;
  }

  /** Moves the tables' stored cursors past what Kafka has. Returns whether any moved. */
  public boolean claimDelivered(ChunkSource source, StoredOffsets stored) throws SQLException {
    return context.acks().collect(source, stored);
  }

  /** Whether a scan has emitted its last change since this was last asked. */
  public boolean takeFinishedOne() {
    boolean finished = finishedOne;
    finishedOne = false;
    return finished;
  }

  /** Whether a read has found the catalog out of date since this was last asked. */
  public boolean takeCatalogStale() {
    boolean stale = catalogStale;
    catalogStale = false;
    return stale;
  }

  /** Every batch that the stream emits must be shown here, for the index and the held chunks. */
  public void observe(CapturedTable table, TableBatch batch) {
    TableIndex index = table.index();
    if (index != null) {
      index.note(batch);
    }
    if (held.isEmpty()) {
      return;
    }
    boolean fits = true;
    long grown = 0;
    for (Waiting chunk : held) {
      fits &= !chunk.scan().table.equals(table) || chunk.rows().apply(batch);
      grown += chunk.rows().grownBytes();
    }
    if (!fits || grown > heldLimit()) {
      dropHeld(table);
    }
  }

  /** The table's chunks will be read again. */
  private void dropHeld(CapturedTable table) {
    for (Iterator<Waiting> chunks = held.iterator(); chunks.hasNext(); ) {
      Waiting stale = chunks.next();
      if (stale.scan().table.equals(table)) {
        barrier = stale.rows().chunk().point();
        stale.scan().lastHeld = null;
        chunks.remove();
      }
    }
  }

  /** Reads a chunk or emits one, if either can be done now. Returns whether it did. */
  public boolean step() throws SQLException, InterruptedException {
    if (sweeping != null) {
      if (sweeping.sweep()) {
        finish(sweeping);
        sweeping = null;
      }
      return true;
    } else if (!held.isEmpty() && held.element().rows().chunk().point().isPassed()) {
      emitFirst();
      return true;
    }
    boolean read = !scans.isEmpty() && hasRoom() && barrier.isPassed() && read();
    if (read && !hasLog) {
      emitFirst();
    }
    return read;
  }

  private void emitFirst() {
    Waiting first = held.remove();
    TableScan scan = first.scan();
    if (held.stream().noneMatch(later -> later.scan().equals(scan))) {
      scan.lastHeld = null;
    }
    boolean done = scan.emit(first.rows());
    scan.begun = true;
    List<String> next = first.rows().chunk().next();
    if (done) {
      finish(scan);
    } else if (next != null) {
      scan.cursor = next;
    } else if (scan instanceof ComparisonScan comparison) {
      sweeping = comparison;
    }
  }

  private void finish(TableScan scan) {
    // Its end may have called for another scan of the table.
    scans.remove(scan.table, scan);
    finishedOne = true;
  }

  private boolean hasRoom() {
    return held.size() < MOST_HELD
        && held.stream().mapToLong(chunk -> chunk.rows().readBytes()).sum() < heldLimit();
  }

  private long heldLimit() {
    return Math.min(mostHeldBytes, MemoryBudget.WORKER.share() / 4);
  }

  /** Beside a log, the kinds of scan take turns, so that none holds another up. */
  private boolean read() throws SQLException, InterruptedException {
    if (!context.throttle().allowsRead(context.emitter().clockMicros())) {
      return false;
    } else if (!hasLog) {
      return readFirst(scan -> true);
    }
    TableScan.Turn last = lastTurn;
    return readFirst(scan -> scan.turn() == last.next())
        || readFirst(scan -> scan.turn() == last.next().next())
        || readFirst(scan -> scan.turn() == last);
  }

  private boolean readFirst(Predicate<TableScan> among) throws SQLException, InterruptedException {
    long now = context.emitter().clockMicros();
    for (TableScan scan : scans.values()) {
      try {
        Optional<Chunk> chunk =
            scan.notBeforeMicros <= now && among.test(scan) ? scan.readNext() : Optional.empty();
        if (chunk.isPresent()) {
          hold(scan, chunk.get(), now);
          return true;
        }
      } catch (TableUnavailable unavailable) {
        catalogStale |= unavailable.isChanged();
        postpone(scan);
        return false;
      }
    }
    return false;
  }

  private void hold(TableScan scan, Chunk chunk, long beganMicros) {
    lastTurn = scan.turn();
    context.throttle().count(scan.source.rowsRead(chunk), beganMicros);
    if (!scan.begun && scan.lastHeld == null) {
      scan.open(beganMicros);
      scan.source.opened(beganMicros);
    }
    scan.lastHeld = chunk;
    held.add(new Waiting(scan, new HeldChunk(chunk)));
  }

  /** To the back of the queue, or a few tables that cannot be read would starve the rest. */
  private void postpone(TableScan scan) {
    scans.remove(scan.table);
    scans.put(scan.table, scan);
    scan.notBeforeMicros = context.emitter().clockMicros() + RETRY_MICROS;
  }
}
