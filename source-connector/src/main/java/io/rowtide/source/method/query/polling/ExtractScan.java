package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.Extraction;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The rows of one extraction. It ends with its task, so a scan that is cut short begins again. */
final class ExtractScan extends ScanQuery {
  private final Extraction extraction;
  private final Extraction.Result result;
  private final boolean scanDue;

  ExtractScan(
      PolledTable table,
      QueryContext context,
      Extraction extraction,
      Extraction.Result result,
      boolean scanDue) {
    super(table, context);
    this.extraction = extraction;
    this.result = result;
    this.scanDue = scanDue;
  }

  @Override
  Page readPage(List<String> after, boolean oneRow) throws SQLException, TableUnavailable {
    pages = pages == null ? new PagedRead(table, table.pageSize(false), List.of(), null) : pages;
    return pages.next(after);
  }

  @Override
  public boolean readsEveryRow() {
    return true;
  }

  @Override
  public boolean isResumable() {
    return false;
  }

  @Override
  public void finished() {
    long began = result.beganMicros();
    Map<String, String> bookmarks = result.bookmarks();
    if (bookmarks != null) {
      table.index().setBookmarks(bookmarks);
      // A later task may trust the bookmarks only if its offset has every event of this scan.
      table.index().setLastScanned(table.captured().chain().last());
      extraction.noteSent(bookmarks);
    }
    extraction.release();
    if (!result.changesOnly() || (scanDue && extraction.keepsLoadedRows())) {
      table.scheduler().scanned(began, context.now(), began);
    }
    if (table.plan().mode() == QuerySettings.Mode.INCREMENTAL) {
      table.scheduler().polled(began, began);
    }
    if (bookmarks != null && !result.changesOnly() && !table.captured().columns().areCurrent()) {
      // An empty table has no row to show its new columns, but its snapshot is one event.
      table.demandSnapshot();
    }
  }
}
