package io.rowtide.lake.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/** The last known values of cells that updates have left out, in a temporary file. */
final class UnchangedCells implements AutoCloseable {
  private final MVStore store;

  /** Each has the {@code _seq} of the row that gave the value, and the value's bytes. */
  private final MVMap<String, Object[]> cells;

  UnchangedCells(Path file) {
    store = new MVStore.Builder().fileName(file.toString()).open();
    store.setRetentionTime(0);
    cells = store.openMap("cells");
  }

  /** From now on, it keeps the value that is offered for a cell with the highest {@code _seq}. */
  void watch(List<?> key, String column) throws IOException {
    cells.putIfAbsent(nameOf(key, column), new Object[] {-1L, RowSpool.bytesOf(null)});
  }

  void offer(List<?> key, String column, long seq, @Nullable Object value) throws IOException {
    String name = nameOf(key, column);
    Object[] last = cells.get(name);
    if (last != null && (Long) last[0] < seq) {
      cells.put(name, new Object[] {seq, RowSpool.bytesOf(value)});
    }
  }

  /** The cell must be watched. */
  @Nullable Object get(List<?> key, String column) throws IOException {
    return RowSpool.valueOf((byte[]) Objects.requireNonNull(cells.get(nameOf(key, column)))[1]);
  }

  private static String nameOf(List<?> key, String column) throws IOException {
    return new String(RowSpool.bytesOf(key), ISO_8859_1) + column;
  }

  @Override
  public void close() {
    store.closeImmediately();
  }
}
