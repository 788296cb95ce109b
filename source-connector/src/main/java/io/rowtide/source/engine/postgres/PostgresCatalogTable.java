package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.CatalogTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the catalog holds on one table.
 *
 * @param partitions all that lie below it, at any depth
 */
record PostgresCatalogTable(
    Relation relation,
    List<Attribute> attributes,
    List<Index> indexes,
    List<PostgresCatalogTable> partitions)
    implements CatalogTable {

  /**
   * A row of {@code pg_class}.
   *
   * @param parent the table that it is a partition of, or zero
   * @param attachedBy the transaction that made it one
   * @param identity its replica identity: default, nothing, full or index, by first letter
   * @param file changes whenever the table is rewritten or truncated
   */
  record Relation(
      long oid,
      TableId id,
      long schemaOid,
      char kind,
      long parent,
      String attachedBy,
      boolean logged,
      char identity,
      long file,
      boolean readable,
      boolean filtered,
      boolean owned,
      double rows) {

    boolean isPartitioned() {
      return kind == 'p';
    }

    boolean isView() {
      return kind == 'v' || kind == 'm';
    }

    boolean isForeign() {
      return kind == 'f';
    }
  }

  /**
   * A row of {@code pg_attribute}; a dropped column keeps its own.
   *
   * @param generated empty, or "s" for stored, or "v" for virtual
   * @param writtenBy the transaction that last changed the row
   * @param backfilled whether it was added with a default, which older rows show but do not store
   * @param original whether the row is as the table's creation left it
   */
  record Attribute(
      String name,
      long type,
      int modifier,
      boolean notNull,
      String generated,
      boolean dropped,
      String writtenBy,
      boolean backfilled,
      boolean original)
      implements CatalogColumn {
    /** A column of a query's result, of which only the name and type are known. */
    public static Attribute ofResult(String name, long type, int modifier) {
      return new Attribute(name, type, modifier, false, "", false, "", false, false);
    }

    @Override
    public boolean nullable() {
      return !notNull;
    }

    @Override
    public String setNotNull(String quotedName) {
      return "ALTER " + quotedName + " SET NOT NULL";
    }
  }

  /** A valid index on plain columns of every row. */
  record Index(
      String name,
      boolean primary,
      boolean unique,
      boolean immediate,
      boolean identity,
      List<String> columns) {}

  @Override
  public TableId id() {
    return relation.id();
  }

  @Override
  public boolean isView() {
    return relation.isView();
  }

  @Override
  public List<Attribute> columns() {
    return attributes.stream().filter(attribute -> !attribute.dropped()).toList();
  }

  Stream<Attribute> columns(List<String> names) {
    return columns().stream().filter(column -> names.contains(column.name()));
  }

  @Override
  public Stream<List<String>> uniqueKeys() {
    return indexes.stream()
        .filter(index -> index.unique() && (index.immediate() || index.primary()))
        .map(Index::columns);
  }

  @Override
  public boolean isIndexed(List<String> names) {
    return indexes.stream().anyMatch(index -> index.columns().get(0).equals(names.get(0)));
  }

  @Override
  public String createKeyIndex(Database database, List<String> key) {
    return "CREATE UNIQUE INDEX CONCURRENTLY ON %s (%s)"
        .formatted(database.quote(id()), database.quoteAll(key));
  }

  @Override
  public String createCursorIndex(Database database, List<String> names) {
    return "CREATE INDEX %sON %s (%s)"
        .formatted(
            relation.isPartitioned() ? "" : "CONCURRENTLY ",
            database.quote(id()),
            database.quoteAll(names));
  }

  @Override
  public boolean isLarge() {
    return Math.max(
            relation.rows(), leaves().stream().mapToDouble(leaf -> leaf.relation().rows()).sum())
        > MOST_UNINDEXED_ROWS;
  }

  List<PostgresCatalogTable> leaves() {
    return partitions.stream().filter(partition -> !partition.relation().isPartitioned()).toList();
  }

  /** The columns that the log gives for an updated or deleted row. */
  List<String> identityColumns() {
    if (relation.identity() == 'f') {
      return columns().stream().map(Attribute::name).toList();
    }
    return indexes.stream()
        .filter(index -> relation.identity() == 'd' ? index.primary() : index.identity())
        .filter(Index::immediate)
        .findFirst()
        .map(Index::columns)
        .orElse(List.of());
  }
}
