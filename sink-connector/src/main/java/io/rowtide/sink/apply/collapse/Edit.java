package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import org.jspecify.annotations.Nullable;

/**
 * A change to one row.
 *
 * @param row the new one; for a delete, what is known of the old one
 * @param mayRepeat whether it may only say again what the mirror has, as a row that was read may
 */
public record Edit(Op op, Row row, Stamp stamp, boolean mayRepeat) {
  public Edit with(Row other) {
    return new Edit(op, other, stamp, mayRepeat);
  }

  /** The row, followed by the cells that every mode has, and then by a mode's own. */
  public Row cells(@Nullable Object... own) {
    int size = row.size();
    @Nullable Object[] cells = new Object[size + 3 + own.length];
    for (int i = 0; i < size; i++) {
      cells[i] = row.cell(i);
    }
    cells[size] = letter();
    cells[size + 1] = stamp.seq();
    cells[size + 2] = stamp.syncedAt();
    System.arraycopy(own, 0, cells, size + 3, own.length);
    return new Row(cells);
  }

  private String letter() {
    return switch (op) {
      case SNAPSHOT -> "S";
      case INSERT -> "I";
      case UPDATE -> "U";
      case DELETE, TRUNCATE -> "D";
    };
  }
}
