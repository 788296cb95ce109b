package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a table, in the database's order of their keys.
 *
 * @param next the last row's key as text, if more rows follow it; else null
 * @param point no earlier than the moment at which the rows were read
 */
public record Chunk(Shape shape, List<Row> rows, @Nullable List<String> next, LogPoint point) {
  /** Reads one. Its point is taken afterwards. */
  public static Chunk read(
      ReadableTable table, List<String> after, int rows, long bytes, ChunkSource source)
      throws SQLException, TableUnavailable {
    Page page = table.page(after, rows, bytes);
    return new Chunk(table.shape(), page.rows(), page.next(), source.now());
  }
}
