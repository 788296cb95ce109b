package io.rowtide.source.method.query.job;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.emit.TableChain;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits every row, or a range's, as a generation that the sink stages and swaps in. One that is cut
 * short is never resumed: the next begins a new generation, and the sink drops what it had staged.
 */
final class Refresh extends QueryJob {
  private static final Logger log = LoggerFactory.getLogger(Refresh.class);

  /** The row that will be flagged as the last, unless another follows it. */
  private @Nullable Row held;

  Refresh(PolledTable table, Work work) {
    super(table, work);
  }

  @Override
  Outcome step() throws SQLException, TableUnavailable {
    PollingPlan plan = table.plan();
    if (reading == null) {
      requireKeys();
      // A new snapshot.version asks for the whole table, which alone can close a gap.
      CursorBounds range =
          table.captured().awaitsSnapshot()
              ? null
              : plan.range(QuerySettings.REFRESH_RANGE, table.agenda().runTime()).orElse(null);
      TableChain chain = table.captured().chain();
      chain.setScope(
          range == null
              ? Scope.SWAP
              : new Scope(
                  Scope.Ending.SWAP,
                  new Scope.Range(
                      plan.name(range.column()),
                      range.cursorType().text(range.from()),
                      range.cursorType().text(range.to()))));
      chain.openGeneration();
      reading = new PagedRead(table, plan.shape().key(), range, List.of());
    }
    Page page = reading.next();
    for (Row row : page.rows()) {
      if (!plan.isFlagged(row)) {
        if (held != null) {
          emit(Op.SNAPSHOT, held, false);
        }
        held = row;
      }
    }
    if (page.next() != null) {
      return Outcome.WORKED;
    }
    emit(held == null ? Op.TRUNCATE : Op.SNAPSHOT, held, true);
    log.info("Refresh of {} is whole.", plan.id());
    table.captured().resumeAt(null);
    table.agenda().scanned(beganMicros, work.now(), beganMicros);
    return Outcome.DONE;
  }
}
