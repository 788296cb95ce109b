package io.rowtide.source.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A table, view or query that can be read. */
public interface ReadableTable {
  /** Its key is empty if it has none. */
  Shape shape();

  RowStream open(Select select) throws SQLException, TableUnavailable;

  /** Whether rows in this order can be read by a query for each page. If not, one must read all. */
  default boolean suitsPages(List<Integer> order) {
    return true;
  }

  /** A page in key order, in one short transaction. */
  default Page page(List<String> after, int rows, long bytes)
      throws SQLException, TableUnavailable {
    return page(Select.inOrder(shape().key(), null, after, rows + 1), rows, bytes);
  }

  /** The first page of a query's result. */
  default Page page(Select select, int rows, long bytes) throws SQLException, TableUnavailable {
    try (PageReader pages = new PageReader(this, select)) {
      return pages.next(rows, bytes);
    }
  }

  default Optional<Row> first(Select select) throws SQLException, TableUnavailable {
    return page(select, 1, Long.MAX_VALUE).rows().stream().findFirst();
  }
}
