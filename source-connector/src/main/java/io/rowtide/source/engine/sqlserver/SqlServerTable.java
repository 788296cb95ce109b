package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Shape;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import java.util.List;
import java.util.Optional;

/**
 * A table or view that passed the checks that every method makes.
 *
 * @param columns those of its shape
 */
public record SqlServerTable(
    SqlServerCatalogTable entry, Shape shape, List<SqlServerColumn> columns)
    implements SourceTable {

  public static SqlServerTable of(
      SqlServerCatalogTable entry, List<SqlServerColumn> columns, List<String> key) {
    return new SqlServerTable(entry, SqlServerColumn.shape(entry.id(), columns, key), columns);
  }

  public int objectId() {
    return entry.listed().objectId();
  }

  public List<SqlServerColumn> keyColumns() {
    return shape.key().stream().map(columns::get).toList();
  }

  List<String> descending() {
    return entry.indexes().descending(shape.keyNames());
  }

  /** The catalog does not say whether an added column was filled, so any counts as a change. */
  public String definition() {
    return Digest.base64(
        8,
        objectId(),
        shape.keyNames(),
        descending(),
        columns.stream()
            .map(column -> column.id() + " " + column.name() + " " + column.type().essence())
            .toList());
  }

  /** A switch moves rows with no trigger or change row, and cannot be told from a rebuild. */
  @Override
  public String fingerprint() {
    return definition()
        + Digest.base64(
            8, entry.partitions().stream().map(SqlServerCatalogTable.Partition::storage).toList());
  }

  @Override
  public Optional<String> carryForward(String earlier) {
    return Optional.of(fingerprint()).filter(earlier::equals);
  }

  @Override
  public TableColumns allColumns() {
    return new TableColumns(
        shape.table(),
        Integer.toString(objectId()),
        entry.columns().stream()
            .map(
                column ->
                    // ALTER VIEW numbers a view's columns anew.
                    new TableColumns.Entry(
                        column.name(),
                        Integer.toString(column.id()),
                        entry.isView() ? 0 : column.id()))
            .toList(),
        shape.keyNames());
  }
}
