package io.rowtide.source.method.query.job;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits the rows of a cursor range, changed or not. It opens no generation, so nothing is swept.
 */
final class Backfill extends QueryJob {
  private static final Logger log = LoggerFactory.getLogger(Backfill.class);

  private final CursorBounds range;
  private long from;
  private long to;

  Backfill(PolledTable table, Work work) {
    super(table, work);
    range = table.plan().range(QuerySettings.BACKFILL_RANGE, work.now()).orElseThrow();
    to = Math.max(range.from(), table.agenda().backfilledTo());
  }

  @Override
  Outcome step() throws SQLException, TableUnavailable {
    PollingPlan plan = table.plan();
    if (reading == null) {
      from = to;
      to =
          Math.min(
              range.to(),
              plan.get(QuerySettings.BACKFILL_CHUNK)
                  .map(stride -> stride.after(from, range.cursorType()))
                  .orElse(Long.MAX_VALUE));
      reading = new PagedRead(table, plan.cursorOrder(), range.between(from, to), List.of());
    }
    Page page = reading.next();
    for (Row row : page.rows()) {
      boolean flagged = plan.isFlagged(row);
      note(row, flagged);
      emit(flagged ? Op.DELETE : Op.SNAPSHOT, row, false);
    }
    if (page.next() != null) {
      return Outcome.WORKED;
    }
    reading = null;
    if (to < range.to()) {
      table.agenda().backfilled(to);
      return Outcome.WORKED;
    }
    log.info("Backfill of {} is done.", plan.id());
    table.agenda().backfilled(PollScheduler.BACKFILLED);
    return Outcome.DONE;
  }
}
