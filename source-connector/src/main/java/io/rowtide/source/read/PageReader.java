package io.rowtide.source.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Cuts one query's result into pages. It looks a row ahead, to know which page is the last. */
public final class PageReader implements AutoCloseable {
  private final Shape shape;
  private final Select select;
  private final RowStream stream;
  private @Nullable Row ahead;
  private @Nullable Object lastKey;
  private long read;

  public PageReader(ReadableTable table, Select select) throws SQLException, TableUnavailable {
    shape = table.shape();
    this.select = select;
    stream = table.open(select);
    try {
      advance();
    } catch (SQLException | TableUnavailable failure) {
      stream.close();
      throw failure;
    }
  }

  /** A page ends early, after at least one row, once it holds so many bytes. */
  public Page next(int mostRows, long mostBytes) throws SQLException, TableUnavailable {
    List<Row> rows = new ArrayList<>();
    List<String> position = null;
    long bytes = 0;
    while (ahead != null && position == null) {
      rows.add(ahead);
      bytes += ahead.bytes();
      if (rows.size() == mostRows || bytes >= mostBytes) {
        position = stream.position();
      }
      advance();
    }
    return new Page(rows, ahead == null ? null : position);
  }

  private void advance() throws SQLException, TableUnavailable {
    Row row = stream.next();
    ahead = row;
    read++;
    if (row == null || shape.key().isEmpty()) {
      return;
    } else if (!row.hasKey(shape)) {
      throw new ConnectException(
          "A row of %s has NULL in its key %s. Name columns that are never NULL in key.columns."
              .formatted(shape.table(), shape.keyNames()));
    }
    Object key = row.key(shape);
    if (key.equals(lastKey)) {
      throw new ConnectException(
          "Two rows of %s have the same key %s. Name columns that are unique in key.columns."
              .formatted(shape.table(), shape.keyNames()));
    }
    lastKey = key;
  }

  @Override
  public void close() throws SQLException {
    try (stream) {
      if (ahead != null && read == select.limit()) {
        // Only the result's end is left, and reading it keeps the connection.
        ahead = stream.next();
      }
    } catch (TableUnavailable afterLastRow) {
      ahead = null;
    }
  }
}
