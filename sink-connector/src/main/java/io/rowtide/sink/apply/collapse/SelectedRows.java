package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Row;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.RescuedCells;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.Shard;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some of a transaction's changes, seen as the mirror's rows. */
final class SelectedRows implements Rows {
  private final TransactionChanges changes;
  private final int[] selected;
  private final Row[] rows;
  private final String[] names;
  private final int width;
  private final int shardCell;
  private final @Nullable String shard;
  private final @Nullable String[] rescued;

  /**
   * A row is made anew only if the user has mapped one of its columns to another type.
   *
   * @param patch whether the rows have unchanged cells
   */
  SelectedRows(TransactionChanges changes, int[] selected, ColumnMappings mappings, boolean patch) {
    this.changes = changes;
    this.selected = selected;
    MirrorSchema schema = mappings.schema();
    names = schema.cells().stream().map(MirrorColumn::name).toArray(String[]::new);
    width = schema.shape().columns().size();
    shardCell = schema.shard().map(Shard::column).map(List.of(names)::indexOf).orElse(-1);
    shard = schema.shard().map(Shard::value).orElse(null);
    rows = new Row[selected.length];
    Arrays.setAll(rows, row -> mappings.convert(changes.row(selected[row])));
    rescued = new String[schema.hasRescuedColumn() ? rows.length : 0];
    if (rescued.length > 0) {
      RescuedCells cells = new RescuedCells(schema);
      Arrays.setAll(rescued, row -> cells.gather(rows[row], patch));
    }
  }

  @Override
  public boolean isBulk() {
    return changes.isBulk(selected);
  }

  @Override
  public int size() {
    return rows.length;
  }

  @Override
  public @Nullable Object cell(int row, int column) {
    if (column < width) {
      return rows[row].cell(column);
    } else if (column == shardCell) {
      return shard;
    }
    return rescued.length > 0 && column == names.length - 1
        ? rescued[row]
        : changes.metadata(selected[row], names[column]);
  }
}
