package io.rowtide.source.sqlserver.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.TableSelection;
import java.util.List;
import java.util.Optional;

/** What the catalog holds on one table or view. Its primary key is first among its indexes. */
public record Entry(
    Listed listed,
    List<SqlServerColumn> columns,
    List<Index> indexes,
    List<Partition> partitions,
    Rights rights) {

  /**
   * A table or view as the list of all objects has it.
   *
   * @param modified moves with every ALTER
   */
  public record Listed(int objectId, TableId id, boolean isView, String modified) {}

  record IndexPart(int index, boolean unique, String column, boolean descending) {}

  record Index(List<IndexPart> parts) {
    List<String> columns() {
      return parts.stream().map(IndexPart::column).toList();
    }

    boolean isUnique() {
      return parts.get(0).unique();
    }

    /** Whether rows can be read from it in the order of a key, or of the key's first columns. */
    boolean orders(List<String> key) {
      int shared = Math.min(key.size(), parts.size());
      return columns().subList(0, shared).equals(key.subList(0, shared));
    }
  }

  /** Its storage gets another id when it is switched, and also when it is rebuilt. */
  record Partition(long storage, long rows) {}

  /**
   * What the connector's user may do with it.
   *
   * @param filtered whether a security policy, as far as the user can see those, hides rows
   */
  public record Rights(boolean select, boolean alter, boolean unmask, boolean filtered) {}

  public TableId id() {
    return listed.id();
  }

  public List<String> names() {
    return columns.stream().map(SqlServerColumn::name).toList();
  }

  public boolean isOrderedBy(List<String> key) {
    return indexes.stream().anyMatch(index -> index.orders(key));
  }

  public boolean isLarge() {
    return partitions.stream().mapToLong(Partition::rows).sum()
        > TableSelection.MOST_UNINDEXED_ROWS;
  }

  public boolean isPartitioned() {
    return partitions.size() > 1;
  }

  /** Whether an index keeps two rows from ever having the same values in these columns. */
  public boolean isUnique(List<String> key) {
    return indexes.stream().anyMatch(index -> index.isUnique() && key.containsAll(index.columns()));
  }

  List<String> naturalKey() {
    return indexes.stream()
        .filter(Index::isUnique)
        .map(Index::columns)
        .filter(key -> nullableAmong(key).isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  Optional<SqlServerColumn> nullableAmong(List<String> key) {
    return columns.stream()
        .filter(column -> column.nullable() && key.contains(column.name()))
        .findFirst();
  }

  /** The columns of a key that its index holds in descending order. */
  List<String> descending(List<String> key) {
    return indexes.stream()
        .filter(index -> index.orders(key))
        .limit(1)
        .flatMap(index -> index.parts().stream())
        .filter(IndexPart::descending)
        .map(IndexPart::column)
        .toList();
  }
}
