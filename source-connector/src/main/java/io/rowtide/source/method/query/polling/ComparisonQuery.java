package io.rowtide.source.method.query.polling;

import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;

/** Every row, for a comparison. */
final class ComparisonQuery extends ScanQuery {
  ComparisonQuery(PolledTable table, QueryContext context) {
    super(table, context);
  }

  @Override
  Page readPage(List<String> after, boolean oneRow) throws SQLException, TableUnavailable {
    pages = pages == null ? inKeyOrder(null) : pages;
    return pages.next(after);
  }

  @Override
  public void finished() {
    table.scheduler().scanned(beganMicros, context.now(), beganMicros);
    if (!table.captured().columns().areCurrent()) {
      // An empty table has no row to show its new columns, but its snapshot is one event.
      table.demandSnapshot();
    }
  }
}
