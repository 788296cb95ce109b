package io.rowtide.source.engine.postgres;

import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;

/**
 * A partitioned table under trigger capture. Its changed rows are read only while its partitions
 * are those of the last catalog check. Otherwise one could come, have its rows sent, and be dropped
 * unseen. A snapshot does not wait for that, since each of such rows is in the shadow table too.
 */
public record PostgresPartitionedRows(ReadableTable any, ReadableTable known)
    implements ReadableTable {
  private static final String SUM_OF_OIDS =
      """
      SELECT coalesce(sum(inhrelid::bigint), 0) FROM pg_inherits
      WHERE inhparent = ANY (?::oid[]) AND NOT inhdetachpending""";

  /** The rows of any table, partitioned or not. */
  public static ReadableTable of(
      SourceSessions sessions, PostgresSourceDialect dialect, PostgresTable table) {
    ReadableTable any = sessions.rows(PostgresTableSql.of(dialect, table));
    if (!table.entry().relation().isPartitioned()) {
      return any;
    }
    return new PostgresPartitionedRows(
        any,
        sessions.rows(
            new PostgresTableSql(
                dialect,
                table.columns(),
                table.from(dialect.database()),
                false,
                transaction ->
                    table.isUnchanged(dialect.database(), transaction)
                        && hasSamePartitions(table.entry(), transaction))));
  }

  private static boolean hasSamePartitions(PostgresCatalogTable table, Connection transaction)
      throws SQLException {
    long[] parents =
        Stream.concat(Stream.of(table), table.partitions().stream())
            .map(PostgresCatalogTable::relation)
            .filter(PostgresCatalogTable.Relation::isPartitioned)
            .mapToLong(PostgresCatalogTable.Relation::oid)
            .toArray();
    long sum = table.partitions().stream().mapToLong(part -> part.relation().oid()).sum();
    return sum == Sql.one(transaction, SUM_OF_OIDS, row -> row.getLong(1), parents);
  }

  @Override
  public Shape shape() {
    return any.shape();
  }

  @Override
  public RowStream open(Select select) throws SQLException, TableUnavailable {
    return (select.keys().isEmpty() ? any : known).open(select);
  }
}
