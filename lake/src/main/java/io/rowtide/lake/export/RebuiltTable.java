package io.rowtide.lake.export;

import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.format.FileLayout;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.util.ByteBuffers;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/**
 * The source's rows, as a reader rebuilds them from an export's files. They are those from the last
 * {@code T} on. With a key, they are each key's last unless that is a delete, with its unchanged
 * cells from the last row that had them. They lie in a temporary file.
 */
final class RebuiltTable implements Closeable {
  // What is kept of a key's last row. For an unchanged cell, the last is the _seq that filled it.
  private static final int SEQ = 0;
  private static final int IS_DELETE = 1;
  private static final int VALUES = 2;
  private static final int FILLED_AT = 3;
  private static final long WHOLE = Long.MAX_VALUE;

  private final List<String> key;
  private final List<String> names;
  private final ExportedRow.Columns columns;
  private final Path file = Files.createTempFile("rowtide-", ".rows");
  private final MVStore store = new MVStore.Builder().fileName(file.toString()).open();
  private final MVMap<String, Object[]> rows = store.openMap("rows");
  private long floor;
  private boolean hasPartial;

  /** Takes the fields that its rows are to have. */
  RebuiltTable(Export export, List<Published> files, List<String> key, FileLayout layout)
      throws IOException {
    this.key = key;
    names = layout.names();
    columns = new ExportedRow.Columns(layout);
    store.setRetentionTime(0);
    boolean built = false;
    try {
      export.scanWidened(files, this::keepIfLast);
      if (hasPartial) {
        export.scanWidened(files, this::fill);
      }
      built = true;
    } finally {
      if (!built) {
        close();
      }
    }
  }

  /** Visits the rows in the same order each time. Returns false if the visitor has stopped it. */
  boolean forEach(Export.RowVisitor visitor) throws IOException {
    for (Object[] row : rows.values()) {
      if ((Long) row[SEQ] >= floor
          && !(Boolean) row[IS_DELETE]
          && !visitor.visit(new ExportedRow(columns, map((Object[]) row[VALUES], this::unpack)))) {
        return false;
      }
    }
    return true;
  }

  private boolean keepIfLast(ExportedRow row) {
    long seq = row.seq();
    if (row.is(ExportedRow.TRUNCATE)) {
      floor = Math.max(floor, seq);
      return true;
    }
    String name = nameOf(row);
    Object[] last = rows.get(name);
    if (last == null || (Long) last[SEQ] < seq) {
      List<String> unchanged = key.isEmpty() ? List.of() : row.unchanged();
      long[] filledAt =
          names.stream()
              .limit(unchanged.isEmpty() ? 0 : names.size())
              .mapToLong(column -> unchanged.contains(column) ? -1 : WHOLE)
              .toArray();
      hasPartial |= !unchanged.isEmpty();
      Object[] values = map(names.stream().map(row::get).toArray(), this::pack);
      rows.put(name, new Object[] {seq, row.is(ExportedRow.DELETE), values, filledAt});
    }
    return true;
  }

  private boolean fill(ExportedRow row) {
    Object[] last = row.is(ExportedRow.DELETE) ? null : rows.get(nameOf(row));
    if (last != null && ((long[]) last[FILLED_AT]).length > 0) {
      // The store may be writing the old arrays to its file.
      @Nullable Object[] values = ((Object[]) last[VALUES]).clone();
      long[] filledAt = ((long[]) last[FILLED_AT]).clone();
      List<String> unchanged = row.unchanged();
      for (int at = 0; at < values.length; at++) {
        if (filledAt[at] < row.seq() && !unchanged.contains(names.get(at))) {
          Object value = row.get(names.get(at));
          values[at] = value == null ? null : pack(value);
          filledAt[at] = row.seq();
        }
      }
      rows.put(nameOf(row), new Object[] {last[SEQ], last[IS_DELETE], values, filledAt});
    }
    return true;
  }

  /** A row with no key is told from its duplicates by its number. */
  private String nameOf(ExportedRow row) {
    StringBuilder name =
        new StringBuilder(key.isEmpty() ? "%012d".formatted(rows.sizeAsLong()) : "");
    for (String column : key) {
      String text = String.valueOf(row.text(column));
      name.append((char) (text.length() % Character.MIN_SURROGATE)).append(text).append('\0');
    }
    return name.toString();
  }

  /** The store takes arrays, but neither buffers nor lists. */
  private Object pack(Object value) {
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    }
    return value instanceof List<?> list ? map(list.toArray(), this::pack) : value;
  }

  private Object unpack(Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    return value instanceof Object[] array
        ? new ArrayList<>(Arrays.asList(map(array, this::unpack)))
        : value;
  }

  private static @Nullable Object[] map(@Nullable Object[] values, UnaryOperator<Object> change) {
    @Nullable Object[] changed = new Object[values.length];
    for (int at = 0; at < changed.length; at++) {
      Object value = values[at];
      changed[at] = value == null ? null : change.apply(value);
    }
    return changed;
  }

  @Override
  public void close() throws IOException {
    store.closeImmediately();
    Files.deleteIfExists(file);
  }
}
