package io.rowtide.source.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.client.Blocker;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.Wait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Finds the sessions and prepared transactions that capture waits for. Any role may see all that it
 * needs, but for when another role's transaction began.
 */
final class PostgresBlockers {
  /** Every transaction on the server that has an id, or holds a lock. */
  private static final String TRANSACTIONS =
      """
      WITH locks AS MATERIALIZED (SELECT * FROM pg_locks),
      transactions AS (
        SELECT l.virtualtransaction AS id, a.backend_xid::text AS xid, a.pid, NULL AS gid,
               a.usename::text AS owner, a.datname::text AS database, a.xact_start AS began
        FROM pg_stat_activity a JOIN locks l ON l.pid = a.pid AND l.virtualxid = l.virtualtransaction
        UNION ALL
        SELECT l.virtualtransaction, p.transaction::text, NULL, quote_literal(p.gid), p.owner, p.database, p.prepared
        FROM pg_prepared_xacts p JOIN locks l ON l.transactionid = p.transaction AND l.granted)
      SELECT concat(id, ' ', gid), pid, gid, owner, database,
             to_char(began AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS "UTC"')
      FROM transactions WHERE %s ORDER BY began, id""";

  /**
   * An exclusive lock keeps a read out, and so does a request for one, which waits for any other
   * holder. With neither, a read can only be waiting for writers.
   */
  private static final String LOCKING =
      """
      id IN (
        WITH RECURSIVE tree AS (
          SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
          WHERE n.nspname = ? AND c.relname = ?
          UNION SELECT i.inhrelid FROM pg_inherits i JOIN tree ON i.inhparent = tree.oid),
        held AS (
          SELECT *, mode = 'AccessExclusiveLock' AS is_exclusive FROM locks
          WHERE relation IN (SELECT oid FROM tree)
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
        SELECT virtualtransaction FROM held
        WHERE CASE WHEN EXISTS (SELECT FROM held WHERE is_exclusive AND granted) THEN is_exclusive AND granted
                   WHEN EXISTS (SELECT FROM held WHERE is_exclusive) THEN granted
                   ELSE granted AND mode NOT IN ('AccessShareLock', 'RowShareLock') END)""";

  private PostgresBlockers() {}

  static BlockerSearch search(Connection connection, Wait wait) throws SQLException {
    return BlockerSearch.of(
        switch (wait.subject()) {
          case TABLE ->
              where(
                  connection,
                  wait,
                  LOCKING,
                  wait.requireTable().schema(),
                  wait.requireTable().name());
          case WRITERS -> where(connection, wait, "xid IS NOT NULL");
          case COMMITS ->
              where(
                  connection,
                  wait,
                  "xid = ANY (string_to_array(?, ','))",
                  String.join(",", wait.transactions()));
        });
  }

  private static List<Blocker> where(
      Connection connection, Wait wait, String condition, Object... values) throws SQLException {
    return Sql.list(
        connection, TRANSACTIONS.formatted(condition), row -> blocker(row, wait), values);
  }

  /** A commit that waits for a standby is not undone. To cancel it only ends that wait. */
  private static Blocker blocker(ResultSet row, Wait wait) throws SQLException {
    int process = row.getInt(2);
    String prepared = row.getString(3);
    String database = row.getString(5);
    String began = row.getString(6);
    String what = prepared == null ? "process " + process : "the prepared transaction " + prepared;
    String function =
        wait.subject() == Wait.Subject.COMMITS ? "pg_cancel_backend" : "pg_terminate_backend";
    return new Blocker(
        row.getString(1),
        Blocker.name(what, row.getString(4), database)
            + (began == null ? "" : ", open since " + began),
        prepared == null
            ? "run SELECT %s(%s)".formatted(function, process)
            : "run COMMIT PREPARED %1$s or ROLLBACK PREPARED %1$s in the database %2$s"
                .formatted(prepared, database));
  }
}
