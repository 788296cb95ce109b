package io.rowtide.source.method.log;

import io.rowtide.core.change.Row;
import io.rowtide.source.capture.index.RowChecksum;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.PageReader;
import io.rowtide.source.read.PageSize;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;

/**
 * One statement that reads a whole table, a page at a time, on a connection of its own. With no key
 * to go on from, only that gives each row exactly once.
 */
final class FullRead implements AutoCloseable {
  private final ReadableTable table;
  private final PageSize size;
  private final PageReader pages;
  private final RowChecksum checksum;

  FullRead(ReadableTable table, PageSize size) throws SQLException, TableUnavailable {
    this.table = table;
    this.size = size;
    checksum = new RowChecksum(table.shape());
    pages = new PageReader(table, rows(Select.ALL));
  }

  /** Only an empty table has an empty page. */
  Page next() throws SQLException, TableUnavailable {
    Page page = pages.next(size.rows(), size.bytes());
    List<Row> rows = page.rows();
    size.learnFrom(rows);
    checksum.add(rows);
    return page;
  }

  ReadableTable table() {
    return table;
  }

  /** Of the rows read so far. */
  String checksum() {
    return checksum.text();
  }

  /**
   * Whether DDL waits for this read's lock. Every later statement then waits behind that DDL, the
   * application's writes included, so a second read finds out. It asks for no rows, and so can be
   * put off by nothing but DDL.
   */
  boolean blocksOthers() throws SQLException {
    try {
      table.first(rows(0));
      return false;
    } catch (TableUnavailable queued) {
      return true;
    }
  }

  private static Select rows(int limit) {
    return Select.inOrder(List.of(), null, List.of(), limit);
  }

  @Override
  public void close() throws SQLException {
    pages.close();
  }
}
