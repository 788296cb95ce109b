package io.rowtide.source.method.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.loop.CapturedTables;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.Cascades;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** Decides from each check of the catalog which tables need a snapshot, or a row as a sample. */
final class SnapshotScheduler {
  private final Settings settings;
  private final CapturedTables tables;
  private final LogScans scans;
  private final ComparisonScheduler comparisons;
  private final Cascades cascades = new Cascades();

  /** False during a task's first check, after which nothing is read until the stream catches up. */
  private boolean started;

  SnapshotScheduler(
      Settings settings, CapturedTables tables, LogScans scans, ComparisonScheduler comparisons) {
    this.settings = settings;
    this.tables = tables;
    this.scans = scans;
    this.comparisons = comparisons;
    tables.all().stream()
        .filter(table -> table.snapshot().isPending())
        .forEach(scans::resumeSnapshot);
  }

  void follow(Map<CapturedTable, SourceTable> present, long nowMicros) throws SQLException {
    cascades.follow(present.values());
    for (var each : present.entrySet()) {
      follow(each.getKey(), each.getValue());
    }
    started = true;
    comparisons.follow(present, nowMicros);
    for (CapturedTable table : present.keySet()) {
      if (!table.columns().areCurrent() && !scans.isScanning(table)) {
        scans.sample(table);
      }
    }
  }

  private void follow(CapturedTable table, SourceTable found) throws SQLException {
    TableId id = table.id();
    String version = settings.get(SourceSettings.SNAPSHOT_VERSION, id);
    TableState was = table.state();
    Optional<String> carried = Optional.empty();
    String reason;
    if (was.fingerprint().isEmpty()) {
      reason = "it is new to this connector, or is back";
    } else if (!was.version().equals(version)) {
      reason = "snapshot.version changed";
    } else if (tables.guard().transformsChanged(was)) {
      reason = "the transforms now make something else of its rows";
    } else {
      Optional<SourceTable.Carried> forward =
          found.carryForward(was.fingerprint(), table.partitions().map());
      forward.ifPresent(it -> table.partitions().owe(it.changes()));
      carried = forward.map(SourceTable.Carried::fingerprint);
      reason = "its definition changed in a way that can change rows unlogged";
    }
    // While a parent's own changes may have been missed, so may what they set off.
    if ((carried.isEmpty() || table.partitions().owesAny())
        && found.carryForward(was.fingerprint()).isEmpty()) {
      cascades.from(id).keySet().stream().map(tables::get).forEach(comparisons::request);
    }
    // An offset of format 1 does not say whether a parent has changed since the table was read.
    if (was.digests().columns().isEmpty() && !found.cascades().isEmpty()) {
      table.freshness().doubt();
    }
    table
        .snapshot()
        .describe(version, carried.orElseGet(found::fingerprint), tables.guard().transformsOf(id));
    table.columns().follow(found.shape());
    if (carried.isEmpty() && started) {
      scans.restartSnapshotOnceCaughtUp(table, reason);
    } else if (carried.isEmpty()) {
      scans.restartSnapshot(table, reason);
    }
  }
}
