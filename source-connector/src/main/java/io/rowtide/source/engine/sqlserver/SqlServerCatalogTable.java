package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.CatalogIndexes;
import io.rowtide.source.catalog.CatalogTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** What the catalog holds on one table or view. */
public record SqlServerCatalogTable(
    Listed listed,
    List<SqlServerColumn> columns,
    CatalogIndexes indexes,
    List<Partition> partitions,
    Rights rights)
    implements CatalogTable {

  /**
   * A table or view as the list of all objects has it.
   *
   * @param modified moves with every ALTER
   */
  public record Listed(int objectId, TableId id, boolean isView, String modified) {}

  /** Its storage gets another id when it is switched, and also when it is rebuilt. */
  record Partition(long storage, long rows) {}

  /**
   * What the connector's user may do with it.
   *
   * @param filters how many security policies hide rows, as far as the user can see those
   */
  public record Rights(boolean select, boolean alter, boolean unmask, int filters) {}

  @Override
  public TableId id() {
    return listed.id();
  }

  @Override
  public boolean isView() {
    return listed.isView();
  }

  /** Whether no ALTER has touched it since it was listed. */
  public boolean isUnaltered(Connection control) throws SQLException {
    return SqlServerCatalogReader.isUnaltered(control, listed.objectId(), listed.modified());
  }

  @Override
  public boolean isLarge() {
    return partitions.stream().mapToLong(Partition::rows).sum() > MOST_UNINDEXED_ROWS;
  }

  public boolean isPartitioned() {
    return partitions.size() > 1;
  }

  /** Whether an index keeps two rows from ever having the same values in these columns. */
  public boolean isUnique(List<String> key) {
    return indexes.uniqueKeys().anyMatch(key::containsAll);
  }

  @Override
  public Stream<List<String>> uniqueKeys() {
    return indexes.uniqueKeys();
  }

  @Override
  public boolean isIndexed(List<String> names) {
    return indexes.order(names);
  }
}
