package io.rowtide.source.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.memory.MemoryBudget;
import java.util.List;

/**
 * How many rows to ask for. It aims at half of a page's bytes, as ending a read early is costly.
 */
public final class PageSize {
  private static final int FIRST_ROWS = 4096;

  /** However small a row is, its record takes about half of this. */
  private static final int SHARE_BYTES_PER_ROW = 3000;

  private final int mostRows;
  private final long bytes;
  private int rows;

  public PageSize(int mostRows, long bytes) {
    this.mostRows = mostRows;
    this.bytes = bytes;
    rows = Math.min(FIRST_ROWS, mostRows);
  }

  public int rows() {
    return (int) Math.min(rows, MemoryBudget.WORKER.share() / SHARE_BYTES_PER_ROW);
  }

  public long bytes() {
    return Math.min(bytes, MemoryBudget.WORKER.share() / 4);
  }

  public void learnFrom(List<Row> read) {
    long total = 0;
    for (Row row : read) {
      total += row.bytes();
    }
    if (total > 0) {
      long fitting = bytes() / 2 * read.size() / total;
      rows = (int) Math.max(1, Math.min(fitting, Math.min(mostRows, rows * 8L)));
    }
  }
}
