package io.rowtide.source.method.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.LogCaptureIndexes;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.capture.table.Freshness;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Decides when to read again the tables whose changes the stream can miss. */
final class ComparisonScheduler {
  private final Settings settings;
  private final LogScans scans;
  private final LogCaptureIndexes indexes;
  private final Set<CapturedTable> waiting = new LinkedHashSet<>();

  /** Those whose comparisons follow a parent's changes, rather than an interval. */
  private final Set<CapturedTable> resting = new HashSet<>();

  ComparisonScheduler(Settings settings, LogScans scans, LogCaptureIndexes indexes) {
    this.settings = settings;
    this.scans = scans;
    this.indexes = indexes;
  }

  /** Takes each check of the catalog. */
  void follow(Map<CapturedTable, SourceTable> catalog, long nowMicros) {
    Set<TableId> indexed = new HashSet<>();
    long scanMicros = 0;
    for (var each : catalog.entrySet()) {
      CapturedTable table = each.getKey();
      SourceTable found = each.getValue();
      table.freshness().setCompared(found.needsIndex() || found.isKeyless());
      if (found.needsIndex()) {
        indexed.add(table.id());
      }
      if (found.missesChanges() || table.snapshot().isSuspect()) {
        scanMicros += table.freshness().scanMicros();
      }
    }
    indexes.keep(indexed);
    catalog.keySet().forEach(table -> table.setIndex(indexes.of(table.id())));
    waiting.retainAll(catalog.keySet());
    for (var each : catalog.entrySet()) {
      if (!each.getValue().isKeyless()) {
        schedule(each.getKey(), each.getValue().missesChanges(), scanMicros, nowMicros);
      }
    }
  }

  private void schedule(
      CapturedTable table, boolean missesChanges, long scanMicros, long nowMicros) {
    Freshness freshness = table.freshness();
    boolean asked = freshness.takeRequest(settings.get(SourceSettings.RUN_REQUEST, table.id()));
    freshness.trustFor(OptionalLong.empty());
    if (missesChanges || table.snapshot().isSuspect()) {
      long interval =
          SourceSettings.compareMicros(
              settings.get(SourceSettings.COMPARE_INTERVAL, table.id()), scanMicros);
      freshness.trustFor(OptionalLong.of(interval));
      boolean idle = !scans.isScanning(table) && !freshness.isComparing();
      boolean due = asked || (idle && nowMicros - readAt(table) >= interval);
      if (due && table.snapshot().isSuspect()) {
        scans.restartSnapshot(table);
      } else if (due) {
        freshness.doubt();
      }
    }
    if (freshness.isDoubted()) {
      waiting.add(table);
    }
  }

  void request(CapturedTable table) {
    table.freshness().doubt();
    waiting.add(table);
    resting.add(table);
  }

  /**
   * Starts those that are called for. A parent that never rests must not keep its child being read
   * all the time.
   */
  void start(StoredOffsets stored, long nowMicros) throws SQLException {
    waiting.removeIf(table -> !table.freshness().isDoubted() || scans.isKeyless(table));
    resting.retainAll(waiting);
    long rest =
        SourceSettings.SCAN_SHARE
            * resting.stream().mapToLong(table -> table.freshness().scanMicros()).sum();
    for (CapturedTable table : waiting) {
      long compared = table.freshness().readAt(0);
      boolean rested = !resting.contains(table) || nowMicros - compared >= rest;
      if (rested
          && !scans.isScanning(table)
          && !table.snapshot().isPending()
          && !table.freshness().isComparing()
          && indexes.isClaimed(stored)) {
        scans.compare(table);
      }
    }
  }

  private static long readAt(CapturedTable table) {
    return table.freshness().readAt(table.chain().generation());
  }
}
