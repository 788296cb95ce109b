package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The capture job's latest scans of the log, oldest first. Empty scans in a row share one entry.
 * Times are the server's local ones.
 */
record SqlServerLogScans(LocalDateTime now, List<Scan> latest) {
  /**
   * One entry.
   *
   * @param work changes as a long scan goes on
   */
  record Scan(
      int id,
      int empties,
      LocalDateTime began,
      @Nullable LocalDateTime ended,
      boolean failed,
      String work) {}

  private static final String NOW = "SELECT CONVERT(varchar(50), GETDATE(), 126)";
  private static final String LATEST =
      """
      SELECT s.session_id, s.empty_scan_count, CONVERT(varchar(50), s.start_time, 126), CONVERT(varchar(50), s.end_time, 126),
        s.error_count, CONCAT(s.scan_phase, ' ', s.current_lsn, ' ', s.log_record_count, ' ', s.command_count)
      FROM sys.dm_cdc_log_scan_sessions s WHERE s.session_id > 0 ORDER BY s.session_id""";

  static SqlServerLogScans read(Connection connection) throws SQLException {
    LocalDateTime now = Sql.one(connection, NOW, row -> LocalDateTime.parse(row.getString(1)));
    return new SqlServerLogScans(
        now,
        Sql.list(
            connection,
            LATEST,
            row ->
                new Scan(
                    row.getInt(1),
                    row.getInt(2),
                    LocalDateTime.parse(row.getString(3)),
                    Optional.ofNullable(row.getString(4)).map(LocalDateTime::parse).orElse(null),
                    row.getInt(5) > 0,
                    row.getString(6))));
  }

  /**
   * Whether a scan that began after an earlier look has reached the log's end and found nothing.
   */
  boolean caughtUpSince(SqlServerLogScans earlier) {
    int id = earlier.last().map(Scan::id).orElse(0);
    int empties = earlier.last().map(Scan::empties).orElse(0);
    for (Scan scan : latest) {
      if (scan.empties() > 0 && !scan.failed() && scan.id() >= id) {
        int since =
            scan.id() == id ? scan.empties() - empties : scan.id() - id - 1 + scan.empties();
        // The first to be counted may have been under way already.
        if (since > 1 || (since == 1 && scan.id() > id && scan.began().isAfter(earlier.now()))) {
          return true;
        }
      }
    }
    return false;
  }

  Optional<Scan> last() {
    return latest.stream().reduce((older, newer) -> newer);
  }

  /**
   * Whether the last scan to end did so with an error. The job then tries again, and fails again.
   */
  boolean isFailing() {
    return latest.stream()
        .filter(scan -> scan.ended() != null || scan.failed())
        .reduce((older, newer) -> newer)
        .map(Scan::failed)
        .orElse(false);
  }
}
