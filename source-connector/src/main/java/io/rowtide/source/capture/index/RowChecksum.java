package io.rowtide.source.capture.index;

import com.dynatrace.hash4j.hashing.HashValue128;
import io.rowtide.core.Digest;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A checksum of rows in any order. It adds their hashes up, so two equal rows do not cancel out.
 */
public final class RowChecksum {
  private final CellBytes cells;
  private final int[] columns;
  private long high;
  private long low;

  public RowChecksum(Shape shape) {
    cells = new CellBytes(shape);
    columns = IntStream.range(0, shape.columns().size()).toArray();
  }

  public void add(List<Row> rows) {
    for (Row row : rows) {
      HashValue128 hash = cells.wideHash(row, columns);
      high += hash.getMostSignificantBits();
      low += hash.getLeastSignificantBits();
    }
  }

  public String text() {
    return Digest.hex(24, high, low);
  }
}
