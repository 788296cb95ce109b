package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Notices a published table that has lost its replica identity, as by losing its key. The server
 * refuses its updates and deletes until it leaves the publication, and the log shows nothing, so
 * this cannot wait for the next check of the catalog.
 */
final class PostgresIdentityWatch {
  private static final long INTERVAL_MICROS = 250_000;

  /** With thousands of tables, looking takes at most one part in this many of the time. */
  private static final int SHARE = 100;

  /** It walks pg_inherits itself, since pg_partition_tree would lock each partition. */
  private static final String LACKING =
      """
      WITH RECURSIVE published (oid) AS (
        SELECT prrelid FROM pg_publication_rel WHERE prpubid = ?::oid
        UNION ALL SELECT inhrelid FROM published JOIN pg_inherits ON inhparent = oid)
      SELECT c.oid FROM published JOIN pg_class c USING (oid)
      WHERE c.relkind IN ('r', 'p') AND c.relreplident <> 'f' AND NOT EXISTS (
        SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indimmediate AND i.indisvalid
          AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END)
      ORDER BY 1""";

  private final Connection control;
  private List<Long> known = List.of();
  private long nextLook;

  PostgresIdentityWatch(Connection control) {
    this.control = control;
  }

  /** Whether there is such a table now that the last look did not find. */
  boolean findsNew(long publication) throws SQLException {
    long began = System.nanoTime() / 1000;
    if (nextLook != 0 && began < nextLook) {
      return false;
    }
    List<Long> earlier = known;
    known = Sql.list(control, LACKING, row -> row.getLong(1), publication);
    long took = System.nanoTime() / 1000 - began;
    nextLook = began + Math.min(Math.max(INTERVAL_MICROS, SHARE * took), 4 * INTERVAL_MICROS);
    return !earlier.containsAll(known);
  }
}
