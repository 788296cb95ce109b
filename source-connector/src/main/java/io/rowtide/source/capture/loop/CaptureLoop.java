package io.rowtide.source.capture.loop;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.OffsetSize;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The main loop of every capture method, on one connection and one thread. Each step checks the
 * catalog if that is due and, while the queue has room, reads changes, sends a heartbeat if one is
 * due, and takes a step of a scan. A method supplies how tables are described and changes found.
 *
 * @param <T> a table as the method's catalog describes it
 */
public abstract class CaptureLoop<T extends SourceTable> {

  private static final long SOON_MICROS = 200_000;

  protected final CapturedTables tables;
  protected final Emitter emitter;

  /** Runs the tables' snapshots and comparisons. */
  protected final ScanRunner scans;

  private final RecordQueue queue;
  private final long intervalMicros;
  private final SourceClient source;

  /** The keys of the tables that are captured, as of the last check of the catalog. */
  private Map<TableId, List<String>> keys = Map.of();

  /** What a read holds against a table's key, until the catalog has been checked. */
  private @Nullable Fault unfitKey;

  private long nextCheck;
  private long nextHeartbeat;
  private boolean reportedCurrent;

  protected CaptureLoop(
      Settings settings,
      SourceClient source,
      RecordQueue queue,
      CapturedTables tables,
      ScanRunner scans) {
    this.source = source;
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

  /** Ends the scans of a table that is held, or is no longer captured. */
  protected abstract void dropTable(CapturedTable table) throws SQLException;

  /** Readies a table whose hold is over. Returns false if it must wait a little longer. */
  protected boolean resumeTable(CapturedTable table) {
    return true;
  }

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

  /** Whether what stopped the last connection is over, as far as a person need know. */
  protected boolean hasRecovered() {
    return isMakingProgress();
  }

  protected boolean mayRead() {
    return queue.hasRoom();
  }

  /** Does a bounded amount of work. Returns false if there was none to do. */
  public final boolean step() throws SQLException, InterruptedException {
    try {
      return work();
    } catch (TableFaultException unreadable) {
      if (unreadable.isUnfitKey()) {
        unfitKey = unreadable.fault();
      } else {
        hold(unreadable.fault());
      }
      flush();
      return true;
    }
  }

  private boolean work() throws SQLException, InterruptedException {
    maintain();
    long now = emitter.clockMicros();
    if (isCatalogStale() || unfitKey != null || now >= nextCheck) {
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
    followCatalog(describeTables(problems), problems);
  }

  /** Takes a check of the catalog, and holds the tables that it has faults of. */
  protected final void followCatalog(List<? extends T> found, Problems problems)
      throws SQLException {
    long now = emitter.clockMicros();
    CatalogMatch<T> match = new CatalogMatch<>(tables, source, found, problems, now);
    Map<CapturedTable, T> present = match.capturable();
    present.keySet().removeIf(table -> table.snapshot().isHeld() && !resumeTable(table));
    followKeys(present);
    for (CapturedTable table : List.copyOf(tables.all())) {
      if (!match.lists(table.id())) {
        dropTable(table);
        tables.remove(table);
      } else if (!present.containsKey(table)) {
        dropTable(table);
        tables.hold(table);
      }
    }
    long lineage = emitter.checkpoint().lineage();
    present.forEach((table, described) -> table.columns().ids().follow(described, lineage));
    followTables(present);
    tables.holds().followTables(tables.all(), now);
    OffsetSize.check(checkpoint());
    nextCheck = emitter.clockMicros() + intervalMicros;
  }

  /**
   * Holds a table whose rows did not fit its key, if it still has the key that they were read by.
   */
  private void followKeys(Map<CapturedTable, T> present) throws SQLException {
    Map<TableId, List<String>> earlier = keys;
    keys = new HashMap<>();
    present.forEach((table, described) -> keys.put(table.id(), described.shape().keyNames()));
    Fault fault = unfitKey;
    unfitKey = null;
    if (fault != null) {
      TableId id = Objects.requireNonNull(fault.table());
      if (keys.containsKey(id) && keys.get(id).equals(earlier.get(id))) {
        hold(fault);
        present.remove(tables.get(id));
      }
    }
  }

  /** Holds a table whose rows or changes cannot be read, until it is time to try a snapshot. */
  protected final void hold(Fault fault) throws SQLException {
    dropTable(tables.get(Objects.requireNonNull(fault.table())));
    tables.backOff(fault);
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
