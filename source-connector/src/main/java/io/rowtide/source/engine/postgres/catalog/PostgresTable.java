package io.rowtide.source.engine.postgres.catalog;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.engine.postgres.read.Described;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A table that passed every check. */
public final class PostgresTable implements SourceTable, Described {
  private final Shape shape;
  private final List<PostgresTypeResolver.Resolved> types = new ArrayList<>();
  private final PostgresFingerprint fingerprint;
  private final boolean hasExclusions;

  PostgresTable(
      PostgresFingerprint fingerprint,
      List<PostgresCatalogTable.Attribute> readable,
      ColumnChoice choice,
      PostgresTypeResolver known)
      throws SQLException {
    this.fingerprint = fingerprint;
    hasExclusions = !choice.excluded().isEmpty();
    List<Column> columns = new ArrayList<>();
    for (PostgresCatalogTable.Attribute column : readable) {
      if (!choice.excluded().contains(column.name())) {
        PostgresTypeResolver.Resolved type = known.resolve(column.type(), column.modifier());
        types.add(type);
        columns.add(new Column(column.name(), type.codec().type()));
      }
    }
    shape = Shape.keyedBy(fingerprint.table().id(), columns, choice.key());
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public TableColumns allColumns() {
    List<PostgresCatalogTable.Attribute> attributes = fingerprint.table().attributes();
    return new TableColumns(
        shape.table(),
        Long.toString(oid()),
        IntStream.range(0, attributes.size())
            .filter(number -> !attributes.get(number).dropped())
            .mapToObj(
                number ->
                    new TableColumns.Entry(attributes.get(number).name(), Integer.toString(number)))
            .toList(),
        shape.keyNames());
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

  public boolean hasExclusions() {
    return hasExclusions;
  }

  public boolean isOwned() {
    return fingerprint.table().relation().owned();
  }

  public boolean isLarge() {
    return fingerprint.table().isLarge();
  }

  public boolean isIndexed(String column) {
    return fingerprint.table().isIndexed(column);
  }

  /** A column's {@code attnum}. */
  public int numberOf(String column) {
    return 1
        + fingerprint.table().attributes().stream()
            .map(PostgresCatalogTable.Attribute::name)
            .toList()
            .indexOf(column);
  }

  @Override
  public PostgresTypeResolver.Resolved type(int column) {
    return types.get(column);
  }

  /**
   * A table that has just gained a child is refused at the next check, and read alone until then.
   */
  @Override
  public String from(PostgresDatabase database) {
    return (isPartitioned() ? "" : "ONLY ") + database.quote(shape.table());
  }

  @Override
  public boolean isDerived() {
    return fingerprint.table().relation().isView();
  }

  @Override
  public boolean isStillSo(PostgresDatabase database, Connection transaction) throws SQLException {
    // The lock comes first: a snapshot older than a rewrite would see the table as empty.
    Sql.execute(transaction, "SELECT FROM %s LIMIT 0".formatted(from(database)));
    String name = database.quote(shape.table());
    return oid() == Sql.one(transaction, "SELECT to_regclass(?)::oid", row -> row.getLong(1), name)
        && fingerprint
            .table()
            .attributes()
            .equals(new PostgresCatalogQueries(transaction).attributes(List.of(oid())).get(oid()));
  }
}
