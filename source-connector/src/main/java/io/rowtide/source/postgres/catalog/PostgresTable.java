package io.rowtide.source.postgres.catalog;

import io.rowtide.core.change.Shape;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.postgres.types.PostgresTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A table that passed every check and is in the publication. */
public final class PostgresTable implements SourceTable {
  private final Shape shape;
  private final List<PostgresTypes.Resolved> types;
  private final Fingerprint fingerprint;

  PostgresTable(Shape shape, List<PostgresTypes.Resolved> types, Fingerprint fingerprint) {
    this.shape = shape;
    this.types = types;
    this.fingerprint = fingerprint;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public String fingerprint() {
    return fingerprint.text();
  }

  @Override
  public Optional<String> carryForward(String earlier) {
    return fingerprint.carryForward(earlier);
  }

  /** Changes when the table is made anew, or leaves the publication and comes back. */
  public String identity() {
    return fingerprint.identity();
  }

  public long oid() {
    return fingerprint.table().relation().oid();
  }

  public boolean isPartitioned() {
    return fingerprint.table().relation().isPartitioned();
  }

  public List<Long> partitionOids() {
    return fingerprint.table().partitions().stream().map(part -> part.relation().oid()).toList();
  }

  public PostgresTypes.Resolved type(int column) {
    return types.get(column);
  }

  /** Whether the table's columns are still these. Only a lock on it keeps the answer true. */
  public boolean hasSameColumns(Connection connection) throws SQLException {
    List<Entry.Attribute> now = new SystemCatalog(connection).attributes(List.of(oid())).get(oid());
    return fingerprint.table().attributes().equals(now);
  }
}
