package io.rowtide.source.method.query.polling;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every row, or a range's, for a snapshot that the sink stages and swaps in. One that is cut short
 * is never resumed: the next begins a new generation, and the sink drops what it had staged.
 */
final class RefreshQuery extends ScanQuery {
  /** The latest row, which is kept back so that the last page has one to flag as the last. */
  private List<Row> keptBack = List.of();

  private int latestPageRows;

  RefreshQuery(PolledTable table, QueryContext context) {
    super(table, context);
  }

  @Override
  Page readPage(List<String> after, boolean oneRow) throws SQLException, TableUnavailable {
    pages = pages == null ? begin() : pages;
    Page page = pages.next(after);
    latestPageRows = page.rows().size();
    List<Row> rows =
        Stream.concat(keptBack.stream(), page.rows().stream().filter(row -> !isSoftDeleted(row)))
            .toList();
    int given = page.next() == null ? rows.size() : Math.max(0, rows.size() - 1);
    keptBack = List.copyOf(rows.subList(given, rows.size()));
    return new Page(rows.subList(0, given), page.next());
  }

  private PagedRead begin() throws SQLException, TableUnavailable {
    PollingPlan plan = table.plan();
    // A new snapshot.version asks for the whole table, which alone can close a gap.
    CursorBounds range =
        table.captured().snapshot().isPending()
            ? null
            : plan.range(QuerySettings.REFRESH_RANGE, table.scheduler().runTime()).orElse(null);
    table.captured().chain().setScope(range == null ? Scope.SWAP : scopeOf(range));
    return inKeyOrder(range);
  }

  private Scope scopeOf(CursorBounds range) {
    return new Scope(
        Scope.Ending.SWAP,
        new Scope.Range(
            table.plan().name(range.column()),
            range.cursorType().text(range.from()),
            range.cursorType().text(range.to())));
  }

  @Override
  public int rowsRead(Chunk latest) {
    return latestPageRows;
  }

  @Override
  public boolean readsEveryRow() {
    return super.readsEveryRow()
        && (table.captured().snapshot().isPending()
            || table.plan().get(QuerySettings.REFRESH_RANGE).isEmpty());
  }

  @Override
  public boolean isResumable() {
    return false;
  }

  @Override
  public void finished() {
    table.scheduler().scanned(beganMicros, context.now(), beganMicros);
  }
}
