package io.rowtide.source.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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
    } catch (SQLException | TableUnavailable | TableFaultException failure) {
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
      throw unfitKey(shape, "a row has NULL in its key %s.", "never NULL");
    }
    Object key = row.key(shape);
    if (key.equals(lastKey)) {
      throw repeatedKey(shape);
    }
    lastKey = key;
  }

  public static TableFaultException repeatedKey(Shape shape) {
    return unfitKey(shape, "two rows have the same key %s.", "unique");
  }

  private static TableFaultException unfitKey(Shape shape, String reason, String wanted) {
    return TableFaultException.ofUnfitKey(
        shape.table(),
        reason.formatted(shape.keyNames()),
        Remedy.of(
            RemedyStep.sourceSetting(
                SourceSettings.KEY_COLUMNS, "<columns that are %s>".formatted(wanted))),
        Remedy.of(RemedyStep.manual("correct the rows")));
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
