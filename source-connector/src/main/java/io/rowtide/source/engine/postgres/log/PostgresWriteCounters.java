package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.postgres.PostgresTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The statistics' counts of writes to tables with no key, which are not published and so not in the
 * stream. A session reports its counts only after its transaction has ended.
 */
final class PostgresWriteCounters {
  /** A truncate is not counted, but gives the table a new file. */
  private static final String COUNTERS =
      """
      SELECT oid, concat_ws(' ', relfilenode, pg_stat_get_tuples_inserted(oid),
        pg_stat_get_tuples_updated(oid), pg_stat_get_tuples_deleted(oid))
      FROM pg_class WHERE oid = ANY (?::oid[]) AND current_setting('track_counts')::boolean""";

  private PostgresWriteCounters() {}

  /** Empty if the server keeps no counts. */
  static Map<TableId, String> read(Connection control, Collection<PostgresTable> captured)
      throws SQLException {
    List<PostgresTable> keyless = captured.stream().filter(PostgresTable::isKeyless).toList();
    long[] oids =
        keyless.stream().flatMap(PostgresWriteCounters::parts).mapToLong(Long::longValue).toArray();
    Map<Long, String> counts =
        keyless.isEmpty()
            ? Map.of()
            : Sql.map(control, COUNTERS, row -> row.getLong(1), row -> row.getString(2), oids);
    Map<TableId, String> counters = new HashMap<>();
    for (PostgresTable table : keyless) {
      if (counts.containsKey(table.oid())) {
        counters.put(
            table.shape().table(), Digest.base64(10, parts(table).map(counts::get).toList()));
      }
    }
    return counters;
  }

  private static Stream<Long> parts(PostgresTable table) {
    return Stream.concat(Stream.of(table.oid()), table.partitionOids().stream());
  }
}
