package io.rowtide.source.snapshot;

import io.rowtide.core.change.Row;
import io.rowtide.source.emit.CapturedTable;
import java.util.List;

/** One table's snapshot in progress. */
final class Scan {
  private static final int FIRST_ROWS = 1024;

  final CapturedTable table;

  /** The key after which the next chunk begins. */
  List<String> cursor;

  /** Whether any of its chunks has been emitted, by this task or an earlier one. */
  boolean begun;

  /** Set when all rows are out but none was left to flag as the last, so one is read again. */
  boolean closing;

  long notBeforeMicros;
  long rowsEmitted;

  private final int mostRows;
  private int rows;

  Scan(CapturedTable table, List<String> cursor, int mostRows) {
    this.table = table;
    this.cursor = cursor;
    this.mostRows = mostRows;
    begun = !cursor.isEmpty();
    rows = Math.min(FIRST_ROWS, mostRows);
  }

  int rows() {
    return closing ? 1 : rows;
  }

  /** Aims the next chunk at half of its byte limit, because ending a read early is costly. */
  void learnFrom(List<Row> read, long mostBytes) {
    long bytes = 1;
    for (Row row : read) {
      bytes += row.bytes();
    }
    long fitting = mostBytes / 2 * read.size() / bytes;
    rows = (int) Math.max(1, Math.min(fitting, Math.min(mostRows, rows * 8L)));
  }
}
