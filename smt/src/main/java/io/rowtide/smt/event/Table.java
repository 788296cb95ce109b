package io.rowtide.smt.event;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, as it reaches a transform.
 *
 * @param keyOnly set for a tombstone, which tells nothing of the other columns
 */
public record Table(TableId id, List<Input> columns, boolean keyOnly) {
  static Table of(TableId id, Shape shape, boolean keyOnly) {
    List<Input> columns = new ArrayList<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      Column column = shape.columns().get(i);
      columns.add(new Input(id, i, column.name(), column.type(), shape.key().contains(i)));
    }
    return new Table(id, columns, keyOnly);
  }

  /** The row with NULL in every cell but its key's. */
  public Row keyOf(Row row) {
    @Nullable Object[] cells = new Object[row.size()];
    for (Input column : columns) {
      cells[column.index()] = column.inKey() ? row.cell(column.index()) : null;
    }
    return new Row(cells);
  }
}
