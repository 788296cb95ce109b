package io.rowtide.source.method.query.polling;

import io.rowtide.core.chain.Scope;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.method.query.Extraction;
import io.rowtide.source.method.query.QuerySettings;
import java.util.Map;

/** Takes an extracted table through each run: an extraction when one is due, then a scan of it. */
final class ExtractRuns {
  private ExtractRuns() {}

  /** The table must have no scan under way. */
  static void advance(
      PolledTable table,
      Extraction extraction,
      ScanRunner scans,
      QueryContext context,
      long allScansMicros) {
    if (extraction.isRunning()) {
      return;
    }
    CapturedTable captured = table.captured();
    if (extraction.remembersLoaded() && captured.snapshot().isPending()) {
      // A snapshot that left those rows out would close a gap which it had not filled.
      captured.snapshot().finish();
    }
    boolean scanDue = table.scheduler().callsForScan(context.now(), allScansMicros);
    if (!scanDue && !table.scheduler().isPollDue(context.now())) {
      extraction.release();
      return;
    }
    boolean refreshes = table.plan().mode() == QuerySettings.Mode.FULL_REFRESH;
    boolean afresh =
        !extraction.remembersLoaded()
            && (captured.snapshot().isPending() || !(refreshes || table.index().isWhole()));
    Extraction.Result result = extraction.result().orElse(null);
    if (result == null || (afresh && (result.changesOnly() || result.bookmarks() == null))) {
      extraction.start(
          !afresh && (!scanDue || extraction.keepsLoadedRows()),
          afresh ? Map.of() : table.index().bookmarks());
      return;
    }
    ExtractScan scan = new ExtractScan(table, context, extraction, result, scanDue);
    if (result.bookmarks() == null) {
      scan.finished();
      return;
    }
    table.adoptColumns(extraction);
    if (result.changesOnly()) {
      scans.sendDifferences(captured, scan);
      return;
    }
    // If this scan is cut short, the mirror is no longer as the old bookmarks say.
    table.index().setBookmarks(Map.of());
    if (refreshes) {
      captured.chain().setScope(Scope.SWAP);
      scans.snapshot(captured, scan);
    } else if (afresh) {
      captured.snapshot().restart();
      scans.snapshot(captured, scan);
    } else {
      scans.compare(captured, scan);
    }
  }
}
