package io.rowtide.sink.store.jdbc.engine.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rows for the driver. All are encoded first, so that no bad value cuts a copy short. */
@SuppressWarnings("serial") // The driver's interface is Serializable, and never serialized.
final class SqlServerBulkRows implements ISQLServerBulkData {
  private final List<StagedColumn> columns;
  private final List<SqlType> types;
  private final List<@Nullable Object[]> rows;
  private int current = -1;

  SqlServerBulkRows(List<StagedColumn> columns, Rows source) {
    this.columns = columns;
    types = columns.stream().map(column -> SqlType.parse(column.type())).toList();
    rows = new ArrayList<>(source.size());
    for (int row = 0; row < source.size(); row++) {
      rows.add(StagedColumn.values(columns, source, row));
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
    return types.get(column - 1).size();
  }

  @Override
  public int getScale(int column) {
    return types.get(column - 1).scale();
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
