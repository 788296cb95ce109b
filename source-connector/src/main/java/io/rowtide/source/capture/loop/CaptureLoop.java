package io.rowtide.source.capture.loop;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The main loop of every capture method, on one connection and one thread. Each step checks the
 * catalog if that is due and, while the queue has room, reads changes, sends a heartbeat if one is
 * due, and takes a step of a scan. A method supplies how tables are described and changes found.
 *
 * @param <T> a table as the method's catalog describes it
 */
public abstract class CaptureLoop<T extends SourceTable> {
  private static final Logger log = LoggerFactory.getLogger(CaptureLoop.class);
  private static final long SOON_MICROS = 200_000;
  private static final long NEVER = Long.MAX_VALUE;

  /**
   * A table's problem stops the task only after so many heartbeats: a migration may create a table
   * and give it its key or grants in separate transactions.
   */
  private static final int GRACE_INTERVALS = 3;

  protected final CapturedTables tables;
  protected final Emitter emitter;

  /** Runs the tables' snapshots and comparisons. */
  protected final ScanRunner scans;

  private final RecordQueue queue;
  private final long intervalMicros;
  private long graceEnds = NEVER;
  private long nextCheck;
  private long nextHeartbeat;
  private boolean reportedCurrent;

  protected CaptureLoop(
      Settings settings, RecordQueue queue, CapturedTables tables, ScanRunner scans) {
    this.queue = queue;
    this.tables = tables;
    this.scans = scans;
    emitter = tables.emitter();
    intervalMicros = settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
  }

  /** Work that must go on even while nothing can be read, as when Connect is paused. */
  protected abstract void maintain() throws SQLException;

  /** Whether a read has found the last check of the catalog to be out of date. */
  protected abstract boolean isCatalogStale() throws SQLException;

  /** The chosen tables that can be captured now. The problems say why the others cannot. */
  protected abstract List<? extends T> describeTables(Problems problems) throws SQLException;

  /** Takes the tables of a check of the catalog, and calls for the scans that they need. */
  protected abstract void followTables(Map<CapturedTable, T> present) throws SQLException;

  /** Forgets a table that the catalog lacks. */
  protected abstract void dropTable(CapturedTable table) throws SQLException;

  /** Follows each check of the catalog that the loop itself has called for. */
  protected void afterCatalogCheck() throws SQLException {}

  /** Emits a bounded number of the latest changes. Returns false if there was nothing to do. */
  protected abstract boolean readChanges() throws SQLException, InterruptedException;

  /** Whether every table has been read up to some moment since the task began. */
  protected abstract boolean hasBeenCurrent();

  /** Whether the tables are about to become current as of a later time. */
  protected boolean isAboutToBeCurrent() {
    return false;
  }

  /** The checkpoint that covers exactly what has been emitted. */
  protected abstract Checkpoint checkpoint();

  /** Time alone proves nothing: a server can fail at the same place after every long try. */
  protected abstract boolean isMakingProgress();

  protected boolean mayRead() {
    return queue.hasRoom();
  }

  /** Does a bounded amount of work. Returns false if there was none to do. */
  public final boolean step() throws SQLException, InterruptedException {
    maintain();
    long now = emitter.clockMicros();
    if (isCatalogStale() || now >= nextCheck) {
      checkCatalog();
      afterCatalogCheck();
    }
    if (!mayRead()) {
      return false;
    }
    boolean read = readChanges();
    heartbeatIfDue(now);
    flush();
    boolean scanned = scans.step();
    flush();
    return read || scanned;
  }

  protected final void checkCatalog() throws SQLException {
    Problems problems = new Problems();
    List<? extends T> found = describeTables(problems);
    long now = emitter.clockMicros();
    if (problems.isEmpty()) {
      graceEnds = NEVER;
    } else if (now >= graceEnds) {
      problems.throwIfAny();
    } else {
      graceEnds = Math.min(graceEnds, now + GRACE_INTERVALS * intervalMicros);
      log.warn("The task will stop unless this is put right: {}", problems);
    }
    followCatalog(found, !problems.isEmpty());
  }

  /** A catalog is partial if some table is refused, and so may be back. */
  protected final void followCatalog(List<? extends T> found, boolean partial) throws SQLException {
    Map<CapturedTable, T> present = tables.match(found, partial);
    for (CapturedTable table : List.copyOf(tables.all())) {
      if (!present.containsKey(table)) {
        dropTable(table);
        tables.remove(table, partial);
      }
    }
    followTables(present);
    OffsetFormat.checkSize(checkpoint());
    nextCheck = emitter.clockMicros() + intervalMicros;
  }

  /** Brings the next heartbeat forward, for news that no event may carry, such as a scan's end. */
  protected final void heartbeatSoon() {
    nextHeartbeat = Math.min(nextHeartbeat, emitter.clockMicros() + SOON_MICROS);
  }

  private void heartbeatIfDue(long now) {
    // The first time is reported at once, for those who wait for the task to catch up.
    if (!reportedCurrent && hasBeenCurrent()) {
      reportedCurrent = true;
      nextHeartbeat = now;
    }
    // An idle source's heartbeat waits a moment for the latest check, or its news would be old.
    if (now >= nextHeartbeat + (isAboutToBeCurrent() ? Math.min(SOON_MICROS, intervalMicros) : 0)) {
      emitter.heartbeat();
      nextHeartbeat = now + intervalMicros;
    }
  }

  /** Hands what has been emitted to the queue. */
  protected final void flush() {
    if (emitter.pendingBytes() > 0) {
      emitter.flush(checkpoint());
    }
  }
}
