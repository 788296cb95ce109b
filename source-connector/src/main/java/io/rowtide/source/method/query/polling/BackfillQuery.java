package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.BackfillStep;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows of {@code backfill.range}, in steps after each of which a restart can go on. */
final class BackfillQuery extends ScanQuery {
  private static final Logger log = LoggerFactory.getLogger(BackfillQuery.class);

  private final CursorBounds range;
  private long stepEnd;

  BackfillQuery(PolledTable table, QueryContext context) {
    super(table, context);
    range = table.plan().range(QuerySettings.BACKFILL_RANGE, context.now()).orElseThrow();
    stepEnd = Math.max(range.from(), table.scheduler().backfilledTo());
  }

  @Override
  Page readPage(List<String> after, boolean oneRow) throws SQLException, TableUnavailable {
    if (pages == null) {
      long from = stepEnd;
      Optional<BackfillStep> step = table.plan().get(QuerySettings.BACKFILL_CHUNK);
      stepEnd =
          Math.min(
              range.to(),
              step.map(by -> by.after(from, range.cursorType())).orElse(Long.MAX_VALUE));
      pages = inCursorOrder(from, stepEnd);
    }
    Page page = pages.next(after);
    if (page.next() != null) {
      return page;
    }
    pages = null;
    // The next step begins at the start of its own rows.
    return new Page(page.rows(), stepEnd < range.to() ? List.of() : null);
  }

  @Override
  public void emitted(int changes) {
    if (pages == null && stepEnd < range.to()) {
      table.scheduler().backfilled(stepEnd);
    } else if (pages == null) {
      log.info("Backfill of {} is done.", table.plan().id());
      table.scheduler().backfilled(PollScheduler.BACKFILLED);
    }
  }
}
