package io.rowtide.sink.store.jdbc.engine.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.rowtide.core.change.Row;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.store.jdbc.stage.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rows for the driver. All are encoded first, so that no bad value cuts a copy short. */
@SuppressWarnings("serial") // The driver's interface is Serializable, and never serialized.
final class EncodedRows implements ISQLServerBulkData {
  private final List<StagedColumn> columns;
  private final List<@Nullable Object[]> rows;
  private int current = -1;

  EncodedRows(List<Field> fields, List<StagedColumn> columns, List<Row> source) {
    this.columns = columns;
    rows = new ArrayList<>(source.size());
    for (Row row : source) {
      @Nullable Object[] values = new Object[fields.size()];
      for (int i = 0; i < values.length; i++) {
        Object cell = row.cell(fields.get(i).cell());
        try {
          values[i] = cell == null ? null : columns.get(i).encoder().apply(cell);
        } catch (BadValue fault) {
          throw fault.in(fields.get(i).name());
        }
      }
      rows.add(values);
    }
  }

  /** That of a column in the staging table, counted from 1. */
  static String name(int column) {
    return "c" + column;
  }

  @Override
  public Set<Integer> getColumnOrdinals() {
    Set<Integer> ordinals = new TreeSet<>();
    columns.forEach(column -> ordinals.add(ordinals.size() + 1));
    return ordinals;
  }

  @Override
  public String getColumnName(int column) {
    return name(column);
  }

  @Override
  public int getColumnType(int column) {
    return columns.get(column - 1).jdbcType();
  }

  @Override
  public int getPrecision(int column) {
    return columns.get(column - 1).precision();
  }

  @Override
  public int getScale(int column) {
    return columns.get(column - 1).scale();
  }

  @Override
  public boolean next() {
    return ++current < rows.size();
  }

  @Override
  public @Nullable Object[] getRowData() {
    return rows.get(current);
  }
}
