package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionMap;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A table that passed every check. */
public record PostgresTable(
    PostgresFingerprint definition, PostgresColumns columns, boolean hasExclusions)
    implements SourceTable {

  PostgresCatalogTable entry() {
    return definition.table();
  }

  @Override
  public Shape shape() {
    return columns.shape();
  }

  @Override
  public TableColumns allColumns() {
    List<PostgresCatalogTable.Attribute> attributes = entry().attributes();
    return new TableColumns(
        shape().table(),
        Long.toString(oid()),
        IntStream.range(0, attributes.size())
            .filter(number -> !attributes.get(number).dropped())
            .mapToObj(
                number ->
                    new TableColumns.Entry(
                        attributes.get(number).name(), Integer.toString(number), number + 1))
            .toList(),
        shape().keyNames());
  }

  @Override
  public String fingerprint() {
    return definition.text();
  }

  @Override
  public Optional<String> carryForward(String earlier) {
    return definition.carryForward(earlier);
  }

  @Override
  public Optional<Carried> carryForward(String earlier, Optional<PartitionMap> map) {
    return definition.carryForward(earlier, map, shape());
  }

  @Override
  public Optional<PartitionLayout> partitions() {
    return definition.partitionsOf(shape()).map(PostgresPartitions::layout);
  }

  /** Changes when the table is made anew, or leaves the publication and comes back. */
  public String identity() {
    return definition.identity();
  }

  public long oid() {
    return entry().relation().oid();
  }

  public List<Long> partitionOids() {
    return entry().partitions().stream().map(part -> part.relation().oid()).toList();
  }

  public boolean isOwned() {
    return entry().relation().owned();
  }

  /** A column's {@code attnum}. */
  public int numberOf(String column) {
    return 1 + CatalogColumn.names(entry().attributes()).indexOf(column);
  }

  /**
   * A table that has just gained a child is refused at the next check, and read alone until then.
   */
  public String from(Database database) {
    return (entry().relation().isPartitioned() ? "" : "ONLY ") + database.quote(shape().table());
  }

  /** Takes a lock that keeps the answer true until the transaction ends. */
  boolean isUnchanged(Database database, Connection transaction) throws SQLException {
    // The lock comes first: a snapshot older than a rewrite would see the table as empty.
    Sql.execute(transaction, "SELECT FROM %s LIMIT 0".formatted(from(database)));
    String name = database.quote(shape().table());
    return oid() == Sql.one(transaction, "SELECT to_regclass(?)::oid", row -> row.getLong(1), name)
        && entry()
            .attributes()
            .equals(PostgresCatalogState.attributes(transaction, List.of(oid())).get(oid()));
  }
}
