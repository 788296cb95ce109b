package io.rowtide.smt.event;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.List;

/**
 * One version of a table, as it reaches a transform.
 *
 * @param keyOnly set for a tombstone, which tells nothing of the other columns
 */
public record InputTable(TableId id, List<InputColumn> columns, boolean keyOnly) {
  static InputTable of(TableId id, Shape shape, boolean keyOnly) {
    List<InputColumn> columns = new ArrayList<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      Column column = shape.columns().get(i);
      columns.add(new InputColumn(id, i, column.name(), column.type(), shape.key().contains(i)));
    }
    return new InputTable(id, columns, keyOnly);
  }

  public List<String> names() {
    return columns.stream().map(InputColumn::name).toList();
  }
}
