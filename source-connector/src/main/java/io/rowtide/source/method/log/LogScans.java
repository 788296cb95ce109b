package io.rowtide.source.method.log;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.ChunkSource;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.snapshot.ReadThrottle;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.snapshot.ScanSource;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the scans of log and trigger capture, whose chunks the engine reads. */
final class LogScans {
  private static final Logger log = LoggerFactory.getLogger(LogScans.class);

  private final Settings settings;
  private final ChunkSource source;
  private final ScanRunner runner;
  private final RefreshScheduler refreshes;

  LogScans(Settings settings, ChunkSource source, ScanRunner runner, RefreshScheduler refreshes) {
    this.settings = settings;
    this.source = source;
    this.runner = runner;
    this.refreshes = refreshes;
  }

  /** Reads the table from its first row, in place of any scan of it that is under way. */
  void restartSnapshot(CapturedTable table) {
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

  void resumeSnapshot(CapturedTable table) {
    if (!refreshes.refresh(table)) {
      runner.snapshot(table, new Chunks(table, Kind.SNAPSHOT, LogPoint.PASSED));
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

  boolean isKeyless(CapturedTable table) {
    return refreshes.isKeyless(table);
  }

  boolean isScanning(CapturedTable table) {
    return runner.isScanning(table);
  }

  private enum Kind {
    SNAPSHOT,
    COMPARISON,
    SAMPLE
  }

  private final class Chunks implements ScanSource {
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
              ReadThrottle.chunkRows(settings, settings.get(SourceSettings.CHUNK_ROWS, table.id())),
              SourceSettings.chunkBytes(settings));
    }

    @Override
    public Optional<Chunk> read(List<String> after, boolean oneRow)
        throws SQLException, InterruptedException, TableUnavailable {
      if (!notBefore.isPassed()) {
        return Optional.empty();
      }
      long began = source.clockMicros();
      Chunk chunk = source.read(table.id(), after, oneRow ? 1 : size.rows(), size.bytes());
      if (!source.ownsStream()) {
        throw TableUnavailable.busy();
      }
      readMicros += source.clockMicros() - began;
      size.learnFrom(chunk.rows());
      return Optional.of(chunk);
    }

    @Override
    public int chunkRows() {
      return size.rows();
    }

    @Override
    public void opened(long began) {
      beganMicros = began;
      if (kind != Kind.SAMPLE) {
        table.freshness().scanBegins(kind == Kind.COMPARISON);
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
