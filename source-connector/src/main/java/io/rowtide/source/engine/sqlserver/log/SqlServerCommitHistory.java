package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The captured transactions of a database, in the order of their commits. */
record SqlServerCommitHistory(Connection connection) {
  /** A transaction, and the server's local time of its commit. */
  record Commit(SqlServerLsn lsn, LocalDateTime time) {}

  /** The transactions that are read together, table by table. */
  static final int WINDOW = 10_000;

  private static final String LAST =
      """
      SELECT m.start_lsn, CONVERT(varchar(50), m.tran_end_time, 126) FROM cdc.lsn_time_mapping m
      WHERE m.start_lsn = sys.fn_cdc_get_max_lsn()""";
  private static final String BETWEEN =
      """
      SELECT TOP (%s) m.start_lsn, CONVERT(varchar(50), m.tran_end_time, 126), DATEPART(tzoffset, SYSDATETIMEOFFSET())
      FROM cdc.lsn_time_mapping m WHERE m.start_lsn > CAST(? AS binary(10)) AND m.start_lsn <= CAST(? AS binary(10))
      ORDER BY m.start_lsn"""
          .formatted(WINDOW);

  /** An idle database gets entries too, which have no transaction's id. */
  private static final String FIRST_REAL =
      """
      SELECT TOP (1) m.start_lsn FROM cdc.lsn_time_mapping m
      WHERE m.start_lsn >= CAST(? AS binary(10)) AND (m.tran_id IS NULL OR m.tran_id <> 0x00) ORDER BY m.start_lsn""";

  private static final String FIRST =
      "SELECT TOP (1) m.start_lsn FROM cdc.lsn_time_mapping m ORDER BY m.start_lsn";
  private static final String LAST_CAPTURED =
      "SELECT s.last_commit_cdc_lsn FROM sys.dm_cdc_log_scan_sessions s WHERE s.session_id = 0";

  Commit last() throws SQLException {
    return Sql.first(
            connection, LAST, row -> new Commit(SqlServerLsn.of(row.getBytes(1)), time(row)))
        .orElse(new Commit(SqlServerLsn.ZERO, LocalDateTime.MIN));
  }

  /**
   * The first commits after one place and up to another, with their times in milliseconds. The
   * server keeps no zone with those, so its present one stands in.
   */
  NavigableMap<SqlServerLsn, Long> window(SqlServerLsn after, SqlServerLsn upTo)
      throws SQLException {
    return new TreeMap<>(
        Sql.map(
            connection,
            BETWEEN,
            row -> SqlServerLsn.of(row.getBytes(1)),
            row ->
                time(row).toInstant(ZoneOffset.ofTotalSeconds(60 * row.getInt(3))).toEpochMilli(),
            after.bytes(),
            upTo.bytes()));
  }

  /**
   * Whether it can be proved that nothing was captured from one place until before another, now
   * that the change tables no longer say. Cleanup prunes this history too, and a restart of the
   * server makes it forget its scans.
   */
  boolean wasQuiet(SqlServerLsn from, SqlServerLsn before) throws SQLException {
    boolean capturedNothingSince =
        Sql.list(
                connection,
                LAST_CAPTURED,
                row -> SqlServerLsn.parse(String.valueOf(row.getString(1)).strip()))
            .stream()
            .flatMap(Optional::stream)
            .anyMatch(lsn -> lsn.isAfter(SqlServerLsn.ZERO) && from.isAfter(lsn));
    return capturedNothingSince
        || (lsns(FIRST_REAL, from.bytes()).noneMatch(before::isAfter)
            && lsns(FIRST).anyMatch(from::isAfter));
  }

  private Stream<SqlServerLsn> lsns(String sql, byte[]... values) throws SQLException {
    return Sql.list(connection, sql, row -> SqlServerLsn.of(row.getBytes(1)), (Object[]) values)
        .stream();
  }

  private static LocalDateTime time(ResultSet row) throws SQLException {
    return LocalDateTime.parse(row.getString(2));
  }
}
