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
