package io.rowtide.source.method.log;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.hold.TableHolds;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.method.log.KeylessTable.WriteSignal;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the mirrors of tables with no key by full refreshes, since no change can say which of their
 * rows it replaces.
 */
final class RefreshScheduler {
  /** A migration may create a table, or drop its key, a moment before it adds a key. */
  private static final int GRACE_HEARTBEATS = 3;

  private static final long LOOK_MICROS = 50_000;

  private final Settings settings;
  private final KeylessSource source;
  private final ScanRunner runner;
  private final TableHolds holds;
  private final RefreshScans scans;
  private Map<TableId, KeylessTable> tables = Map.of();
  private boolean started;
  private long nextLook;

  RefreshScheduler(Settings settings, KeylessSource source, ScanRunner runner, TableHolds holds) {
    this.settings = settings;
    this.source = source;
    this.runner = runner;
    this.holds = holds;
    scans = new RefreshScans(settings, source, runner);
  }

  /** Takes each check of the catalog, before any snapshot is called for. */
  void follow(Map<CapturedTable, SourceTable> present) throws SQLException {
    long now = source.clockMicros();
    Map<TableId, KeylessTable> keyless = new LinkedHashMap<>();
    Map<TableId, String> counters = source.writeCounters();
    present.forEach(
        (captured, found) -> {
          TableId id = captured.id();
          if (found.isKeyless()) {
            KeylessTable known = tables.get(id);
            KeylessTable table = known != null ? known : join(captured, now);
            String counter = counters.getOrDefault(id, "");
            table.follow(signalOf(found, counter), counter, now);
            keyless.put(id, table);
          } else if (!captured.rows().checksum().isEmpty()) {
            gainKey(captured);
          }
        });
    tables = keyless;
    started = true;
  }

  private KeylessTable join(CapturedTable captured, long now) {
    if (!captured.state().isKeyless()) {
      // The log may have had changes without its old key before the catalog was checked.
      holds.forgetFailures(captured.id());
    }
    KeylessTable table = new KeylessTable(captured, settings);
    table.postpone(now, started ? GRACE_HEARTBEATS : 0);
    captured.chain().setScope(Scope.SWAP);
    if (captured.snapshot().isPending() || !captured.rows().areKnown()) {
      scans.refresh(table);
    }
    return table;
  }

  /** Its snapshot is to come. Any change before that must tell the sink so. */
  private void gainKey(CapturedTable captured) {
    captured.rows().clear();
    captured.chain().setScope(Scope.SWEEP);
    captured.chain().openGeneration();
  }

  private WriteSignal signalOf(SourceTable table, String counter) {
    if (source.showsKeylessWrites()) {
      return table.missesChanges() ? WriteSignal.PARTIAL_STREAM : WriteSignal.STREAM;
    }
    return counter.isEmpty() ? WriteSignal.NONE : WriteSignal.COUNTER;
  }

  boolean isKeyless(CapturedTable table) {
    return tables.containsKey(table.id());
  }

  /** Sends every row of the table, if it has no key. Returns whether it has none. */
  boolean refresh(CapturedTable captured) {
    KeylessTable table = tables.get(captured.id());
    if (table != null) {
      scans.refresh(table);
    }
    return table != null;
  }

  /** Notes that a table has been written, if it has no key. Returns whether it has none. */
  boolean noteWrite(TableId id) {
    KeylessTable table = tables.get(id);
    if (table != null) {
      table.noteWrite();
    }
    return table != null;
  }

  /** Starts the reads that are due. One that is under way ends first, whatever is written. */
  void maintain() throws SQLException {
    long now = source.clockMicros();
    if (now < nextLook) {
      return;
    }
    nextLook = now + LOOK_MICROS;
    scans.maintain(now);
    int inDoubt = (int) tables.values().stream().filter(KeylessTable::isInDoubt).count();
    for (KeylessTable table : tables.values()) {
      CapturedTable captured = table.captured();
      if (!captured.snapshot().isPending()
          && !runner.isScanning(captured)
          && table.isDue(now, inDoubt, tables.size())) {
        scans.check(table);
      }
    }
  }
}
