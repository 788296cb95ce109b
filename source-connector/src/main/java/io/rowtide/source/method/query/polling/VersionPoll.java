package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;

/**
 * The rows whose version is past the watermark, and below any that may yet be committed. So none
 * can come late, and nothing is read twice.
 */
final class VersionPoll extends ScanQuery {
  private final QueryTable.Versions versions;
  private QueryTable.VersionBounds bounds = new QueryTable.VersionBounds(0, 0);

  VersionPoll(PolledTable table, QueryContext context, QueryTable.Versions versions) {
    super(table, context);
    this.versions = versions;
  }

  @Override
  boolean isPoll() {
    return true;
  }

  @Override
  Page readPage(List<String> after, boolean oneRow) throws SQLException, TableUnavailable {
    if (pages == null) {
      bounds = versions.bounds();
      long end = bounds.oldestOpen();
      if (end == table.watermark().stored()) {
        return NO_ROWS;
      }
      pages = inCursorOrder(table.watermark().stored(), end);
    }
    return pages.next(after);
  }

  @Override
  public void finished() {
    table.startWatermarkAt(bounds.oldestOpen());
    table.scheduler().polled(beganMicros, table.versionLag().currentAsOf(beganMicros, bounds));
  }
}
