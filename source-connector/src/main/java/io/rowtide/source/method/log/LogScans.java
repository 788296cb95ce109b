package io.rowtide.source.method.log;

import io.rowtide.core.change.Shape;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.snapshot.ReadThrottle;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.snapshot.ScanSource;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.partition.PartitionColumn;
import io.rowtide.source.partition.TickRanges;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the scans of log and trigger capture, whose chunks the engine reads. */
final class LogScans {
  private static final Logger log = LoggerFactory.getLogger(LogScans.class);

  private final Settings settings;
  private final KeylessSource source;
  private final ScanRunner runner;
  private final RefreshScheduler refreshes;

  /** What a table's snapshot waits for, even if something on the way there begins it anew. */
  private final Map<CapturedTable, LogPoint> caughtUpAt = new WeakHashMap<>();

  LogScans(Settings settings, KeylessSource source, ScanRunner runner, RefreshScheduler refreshes) {
    this.settings = settings;
    this.source = source;
    this.runner = runner;
    this.refreshes = refreshes;
  }

  /** Reads the table from its first row, in place of any scan of it that is under way. */
  void restartSnapshot(CapturedTable table) {
    // Whatever calls for it may have changed its partitions too.
    table.partitions().forgetMap();
    startSnapshot(table);
  }

  /** The same for a table that has no snapshot under way, and whose partitions are known. */
  void snapshotForPartitions(CapturedTable table) {
    log.info("Snapshot of {} is due: rows came or went unlogged, in no known range.", table.id());
    startSnapshot(table);
  }

  private void startSnapshot(CapturedTable table) {
    runner.cancel(table);
    table.snapshot().restart();
    resumeSnapshot(table);
  }

  /** The same, with a line in the log unless such a snapshot was to come anyway. */
  void restartSnapshot(CapturedTable table, String reason) {
    if (!runner.isSnapshotAhead(table)) {
      log.info("Snapshot of {} is due: {}.", table.id(), reason);
    }
    restartSnapshot(table);
  }

  /**
   * The same for a change that the catalog shows. The stream may have yet to bring older changes,
   * and would apply those on top of the rows that were read.
   */
  void restartSnapshotOnceCaughtUp(CapturedTable table, String reason) throws SQLException {
    caughtUpAt.put(table, source.now());
    restartSnapshot(table, reason);
  }

  void resumeSnapshot(CapturedTable table) {
    if (!refreshes.refresh(table)) {
      runner.snapshot(
          table, new Chunks(table, Kind.SNAPSHOT, caughtUpAt.getOrDefault(table, LogPoint.PASSED)));
    }
  }

  /** With no index to go by, a comparison takes a snapshot. The table must have no scan. */
  void compare(CapturedTable table) throws SQLException {
    TableIndex index = table.index();
    if (index == null || !index.isWhole()) {
      restartSnapshot(
          table, "it may have changed unlogged, and this worker has no index of its rows");
    } else {
      // A backlog may call for it many times over, so it waits for the stream to get through that.
      runner.compare(table, new Chunks(table, Kind.COMPARISON, source.now()));
    }
  }

  /** An empty table has no row to show its new columns, but its snapshot is one event. */
  void sample(CapturedTable table) {
    if (!refreshes.refresh(table)) {
      runner.sample(
          table, new Chunks(table, Kind.SAMPLE, LogPoint.PASSED), () -> restartSnapshot(table));
    }
  }

  /** Reads a range and has it swept, and then runs an action. The table must have no scan. */
  void sweep(
      CapturedTable table, PartitionColumn column, TickRanges.Span span, Runnable delivered) {
    log.info("Reading a range of {} by {}, whose partitions changed.", table.id(), column.name());
    Chunks chunks =
        new Chunks(table, Kind.RANGE, LogPoint.PASSED) {
          @Override
          Chunk chunk(List<String> after, int rows, long bytes, boolean oneRow)
              throws SQLException, InterruptedException, TableUnavailable {
            if (oneRow) {
              return super.chunk(after, rows, bytes, true);
            }
            ReadableTable all = source.rows(table.id());
            Shape shape = all.shape();
            Select range = Select.inOrder(shape.key(), column.bounds(span, shape), after, rows + 1);
            Page page = all.page(range, rows, bytes);
            return new Chunk(shape, page.rows(), page.next(), source.now());
          }

          @Override
          public void finished() {
            delivered.run();
          }
        };
    runner.sweep(table, chunks, column.range(span), () -> startSnapshot(table));
  }

  /** Has a table read again if it has no key. Returns whether it has none. */
  boolean noteKeylessWrite(CapturedTable table) {
    return refreshes.noteWrite(table.id());
  }

  boolean isKeyless(CapturedTable table) {
    return refreshes.isKeyless(table);
  }

  boolean isScanning(CapturedTable table) {
    return runner.isScanning(table);
  }

  private enum Kind {
    SNAPSHOT,
    COMPARISON,
    SAMPLE,
    RANGE
  }

  private class Chunks implements ScanSource {
    private final CapturedTable table;
    private final Kind kind;
    private final LogPoint notBefore;
    private final PageSize size;
    private long beganMicros;
    private long readMicros;

    Chunks(CapturedTable table, Kind kind, LogPoint notBefore) {
      this.table = table;
      this.kind = kind;
      this.notBefore = notBefore;
      size =
          new PageSize(
              ReadThrottle.chunkRows(settings, SourceSettings.chunkRows(settings, table.id())),
              SourceSettings.chunkBytes(settings));
    }

    @Override
    public Optional<Chunk> read(List<String> after, boolean oneRow)
        throws SQLException, InterruptedException, TableUnavailable {
      if (!notBefore.isPassed()) {
        return Optional.empty();
      }
      long began = source.clockMicros();
      Chunk chunk = chunk(after, oneRow ? 1 : size.rows(), size.bytes(), oneRow);
      if (!source.ownsStream()) {
        throw TableUnavailable.busy();
      }
      readMicros += source.clockMicros() - began;
      size.learnFrom(chunk.rows());
      return Optional.of(chunk);
    }

    @SuppressWarnings("UnusedVariable") // The reading of a range needs the last.
    Chunk chunk(List<String> after, int rows, long bytes, boolean oneRow)
        throws SQLException, InterruptedException, TableUnavailable {
      return source.read(table.id(), after, rows, bytes);
    }

    @Override
    public int chunkRows() {
      return size.rows();
    }

    @Override
    public void opened(long began) {
      beganMicros = began;
      if (kind == Kind.SNAPSHOT || kind == Kind.COMPARISON) {
        table.freshness().scanBegins(kind == Kind.COMPARISON);
      }
      if (kind == Kind.SNAPSHOT) {
        table.partitions().snapshotBegins();
      }
    }

    @Override
    public void finished() {
      table.freshness().setScanMicros(readMicros);
      if (kind == Kind.COMPARISON) {
        table.freshness().compared(beganMicros);
      }
    }
  }
}
