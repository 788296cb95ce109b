package io.rowtide.source.method.query.polling;

import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows past the watermark. A thorough poll reads the lookback again, so when that is costly,
 * most polls are quick ones that do not.
 */
final class CursorPoll extends ScanQuery {
  private OpenTransactions.@Nullable Listing listing;
  private long top;
  private long pageBeganNanos;
  private int pageRows;

  /** The time that has gone on rows which had not changed. */
  private long rereadNanos;

  CursorPoll(PolledTable table, QueryContext context) {
    super(table, context);
  }

  @Override
  boolean isPoll() {
    return true;
  }

  @Override
  Page readPage(List<String> after, boolean oneRow) throws SQLException, TableUnavailable {
    if (pages == null) {
      listing =
          table.scheduler().isThoroughPollDue(beganMicros) ? context.transactions().list() : null;
      top = sampleCursor();
      long from =
          listing == null ? table.watermark().recent() : table.watermark().thorough(listing.open());
      if (top < from) {
        return NO_ROWS;
      }
      pages = inCursorOrder(from, Long.MAX_VALUE);
    }
    pageBeganNanos = System.nanoTime();
    Page page = pages.next(after);
    pageRows = page.rows().size();
    // Past the top are rows written since, which could keep one poll going for ever.
    boolean caughtUp =
        page.next() != null
            && !pages.isStreaming()
            && cursorOf(page.rows().get(pageRows - 1)) > top;
    return caughtUp ? new Page(page.rows(), null) : page;
  }

  @Override
  public void emitted(int changes) {
    rereadNanos +=
        (System.nanoTime() - pageBeganNanos) / Math.max(1, pageRows) * (pageRows - changes);
  }

  @Override
  public void finished() {
    if (listing == null) {
      table.watermark().quickPollEnded(beganMicros);
    } else {
      table.watermark().thoroughPollEnded(listing.micros(), listing.open());
      table.scheduler().restFromThoroughPolls(context.now(), rereadNanos / 1000);
    }
    table.scheduler().polled(beganMicros, beganMicros);
  }
}
