package io.rowtide.source.method.query.job;

import io.rowtide.core.change.Row;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows past the watermark. A thorough poll reads the lookback again, so when that is
 * costly, most polls are quick ones that do not.
 */
final class CursorPoll extends QueryJob {
  private OpenTransactions.@Nullable Look look;
  private long top;
  private long rereadNanos;

  CursorPoll(PolledTable table, Work work) {
    super(table, work);
  }

  @Override
  Outcome step() throws SQLException, TableUnavailable {
    if (reading == null) {
      look = table.agenda().isThoroughPollDue(beganMicros) ? work.transactions().look() : null;
      top = sampleCursor();
      long from =
          look == null ? table.watermark().recent() : table.watermark().thorough(look.open());
      if (top < from) {
        return end();
      }
      reading =
          new PagedRead(
              table,
              table.plan().cursorOrder(),
              table.plan().requireCursor().between(from, Long.MAX_VALUE),
              List.of());
    }
    long began = System.nanoTime();
    Page page = reading.next();
    List<Row> rows = page.rows();
    long unchanged = 0;
    for (Row row : rows) {
      unchanged += emitIfChanged(row) ? 0 : 1;
    }
    rereadNanos += (System.nanoTime() - began) / Math.max(1, rows.size()) * unchanged;
    // Past the top are rows written since, which could keep one poll going for ever.
    boolean caughtUp =
        page.next() == null || (!isStreaming() && cursorOf(rows.get(rows.size() - 1)) > top);
    return caughtUp ? end() : Outcome.WORKED;
  }

  private Outcome end() {
    if (look == null) {
      table.watermark().quickPollEnded(beganMicros);
    } else {
      table.watermark().thoroughPollEnded(look.micros(), look.open());
      table.agenda().restFromThoroughPolls(work.now(), rereadNanos / 1000);
    }
    table.agenda().polled(beganMicros);
    return Outcome.DONE;
  }
}
