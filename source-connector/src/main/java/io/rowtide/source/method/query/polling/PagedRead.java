package io.rowtide.source.method.query.polling;

import io.rowtide.source.capture.index.RowIds;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageReader;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's rows, or a span of them, a page at a time. Each page is a short transaction, but
 * for rows that are read in one: those with no key or order, those that are sorted anew for each
 * page, and those that their engine cannot page.
 */
final class PagedRead {
  /** A page whose first row takes longer than this has no index to walk. */
  private static final long SLOW_NANOS = 500_000_000;

  private final PolledTable table;
  private final PageSize size;
  private final List<Integer> order;
  private final @Nullable CursorBounds bounds;

  private boolean atOnce;
  private @Nullable PageReader stream;
  private @Nullable RowIds ids;

  PagedRead(PolledTable table, PageSize size, List<Integer> order, @Nullable CursorBounds bounds) {
    this.table = table;
    this.size = size;
    this.bounds = bounds;

    atOnce = order.isEmpty() || table.plan().shape().key().isEmpty();
    this.order = atOnce ? List.of() : order;
  }

  /** There is none after a page that has no next. */
  Page next(List<String> after) throws SQLException, TableUnavailable {
    atOnce = atOnce || !table.plan().rows().suitsPages(order);
    Page page = atOnce ? streamed(after) : separate(after);
    size.learnFrom(page.rows());

    return ids == null
        ? page
        : new Page(page.rows().stream().map(ids::identify).toList(), page.next());
  }

  /** The first row of a table that has a key. */
  Page firstRow() throws SQLException, TableUnavailable {
    return table.plan().rows().page(List.of(), 1, size.bytes());
  }

  private Page separate(List<String> after) throws SQLException, TableUnavailable {
    long began = System.nanoTime();
    try (PageReader pages =
        new PageReader(
            table.plan().rows(), Select.inOrder(order, bounds, after, size.rows() + 1))) {
      atOnce = System.nanoTime() - began > SLOW_NANOS && !isIndexed();
      return pages.next(size.rows(), size.bytes());
    }
  }

  private boolean isIndexed() {
    PollingPlan plan = table.plan();
    return bounds == null && order.equals(plan.shape().key()) && plan.isIndexed(order.get(0));
  }

  private Page streamed(List<String> after) throws SQLException, TableUnavailable {
    if (stream == null) {
      stream =
          new PageReader(table.plan().rows(), Select.inOrder(order, bounds, after, Select.ALL));
      ids = table.plan().appends() ? table.rowIds() : null;
    }
    Page page = stream.next(size.rows(), size.bytes());
    if (page.next() == null) {
      close();
    }
    return page;
  }

  boolean isStreaming() {
    return stream != null;
  }

  void close() throws SQLException {
    PageReader open = stream;
    stream = null;
    if (open != null) {
      open.close();
    }
  }
}
