package io.rowtide.source.snapshot;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Gathers rows in key order, from a query that asks for one more than the page may hold. */
public final class PageBuilder {
  private final Shape shape;
  private final int mostRows;
  private final long mostBytes;
  private final List<Row> rows = new ArrayList<>();
  private @Nullable Object lastKey;
  private long bytes;
  private boolean more;

  public PageBuilder(Shape shape, int mostRows, long mostBytes) {
    this.shape = shape;
    this.mostRows = mostRows;
    this.mostBytes = mostBytes;
  }

  /** Returns false, and does not take the row, if the page is full. */
  public boolean add(Row row) {
    Object key = row.key(shape);
    if (key.equals(lastKey)) {
      throw new ConnectException(
          "Two rows of %s have the same key %s. Name columns that are unique in key.columns."
              .formatted(shape.table(), shape.keyNames()));
    }
    more = rows.size() == mostRows || bytes >= mostBytes;
    if (!more) {
      rows.add(row);
      bytes += row.bytes();
      lastKey = key;
    }
    return !more;
  }

  /** Whether it filled up by size, with much of the query's result perhaps still to come. */
  public boolean isCutShort() {
    return more && rows.size() < mostRows;
  }

  public Page build(Function<Row, List<String>> keyText) {
    return new Page(
        Page.Outcome.READ, rows, more ? keyText.apply(rows.get(rows.size() - 1)) : null);
  }
}
