package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every row, for a snapshot. A table's first also sets its watermark. */
final class SnapshotQuery extends ScanQuery {
  private OpenTransactions.@Nullable Listing listing;

  SnapshotQuery(PolledTable table, QueryContext context) {
    super(table, context);
  }

  @Override
  @Nullable Page readPage(List<String> after, boolean oneRow)
      throws SQLException, TableUnavailable {
    if (pages == null) {
      boolean firstLoad = after.isEmpty() && !table.scheduler().isLoaded();
      if (firstLoad && table.plan().cursor() != null && !setFirstWatermark()) {
        // Other tables go first meanwhile, and their time must not count as this scan's.
        beganMicros = 0;
        return null;
      }
      pages = inKeyOrder(null);
    }
    return oneRow ? pages.firstRow() : pages.next(after);
  }

  /**
   * A first load is a thorough poll from the bottom. A transaction that is open now could hold any
   * cursor, and costs a second reading when it ends, so we give brief ones time to end first.
   */
  private boolean setFirstWatermark() throws SQLException, TableUnavailable {
    Optional<QueryTable.Versions> versions = table.plan().versions();
    if (versions.isPresent()) {
      table.startWatermarkAt(versions.get().bounds().oldestOpen());
      return true;
    } else if (listing == null) {
      table.startWatermarkAt(Watermark.BOTTOM);
      sampleCursor();
      listing = context.transactions().list();
    }
    Optional<Set<String>> lasting = context.transactions().lasting(listing);
    if (lasting.isPresent()) {
      table.watermark().thoroughPollEnded(listing.micros(), lasting.get());
    }
    return lasting.isPresent();
  }

  @Override
  public void finished() {
    long oldestRead = Math.min(beganMicros, table.captured().chain().generation());
    table.scheduler().scanned(beganMicros, context.now(), oldestRead);
  }
}
