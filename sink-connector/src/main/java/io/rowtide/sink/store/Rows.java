package io.rowtide.sink.store;

import io.rowtide.core.change.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows to write, as a view of the changes that brought them. A column's number is its place in
 * {@link MirrorSchema#cells}. A cell is as {@link Row} describes.
 */
public interface Rows {
  int size();

  @Nullable Object cell(int row, int column);

  /** Whether they are worth a statement or two more, to be loaded by a store's bulk path. */
  default boolean isBulk() {
    return isBulk(size(), 0);
  }

  /** The same for so many rows, given the sum of their {@link Row#bytes}. */
  static boolean isBulk(int rows, long bytes) {
    return rows >= 200 || (rows > 1 && bytes >= 1 << 20);
  }

  static Rows of(List<Row> rows) {
    return new Rows() {
      @Override
      public int size() {
        return rows.size();
      }

      @Override
      public @Nullable Object cell(int row, int column) {
        return rows.get(row).cell(column);
      }
    };
  }
}
