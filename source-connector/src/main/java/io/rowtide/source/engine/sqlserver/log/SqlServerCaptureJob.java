package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.hold.CaptureBlockedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the job that copies the log into the change tables: how far it is, and whether it runs.
 */
final class SqlServerCaptureJob {
  /** A moment, whose place in the log is known only once the job has passed it. */
  static final class Moment {
    private final SqlServerLogScans scans;
    private final SqlServerLsn known;
    private @Nullable SqlServerLsn lsn;

    private Moment(SqlServerLogScans scans, SqlServerLsn known) {
      this.scans = scans;
      this.known = known;
    }

    boolean isWithin(SqlServerLsn read) {
      return lsn != null && !lsn.isAfter(read);
    }
  }

  private static final Logger log = LoggerFactory.getLogger(SqlServerCaptureJob.class);
  private static final Duration WARN_AFTER = Duration.ofMinutes(1);

  /** A job that runs pauses for 5 s by default, and on Azure for 20. */
  private static final long LONGEST_PAUSE_MS = 30_000;

  private static final String NEWEST_INSTANCE =
      "SELECT CONVERT(varchar(50), COALESCE(MAX(c.create_date), GETDATE()), 126) FROM cdc.change_tables c";

  private final Connection connection;
  private final SqlServerCommitHistory commitHistory;
  private final LongSupplier clock;
  private final Duration patience;
  private final List<Moment> open = new ArrayList<>();
  private SqlServerLsn reached = SqlServerLsn.ZERO;
  private Optional<SqlServerLogScans.Scan> lastScan = Optional.empty();
  private long movedMicros;
  private long warnedMicros;

  SqlServerCaptureJob(
      Connection connection,
      SqlServerCommitHistory commitHistory,
      LongSupplier clock,
      Duration patience) {
    this.connection = connection;
    this.commitHistory = commitHistory;
    this.clock = clock;
    this.patience = patience;
    movedMicros = clock.getAsLong();
  }

  /**
   * A job that was made a moment ago may not have begun. Azure SQL Database has no job that anyone
   * could start, so there only a failing scan is refused.
   */
  static void check(Connection connection, Duration patience, Problems problems)
      throws SQLException {
    SqlServerLogScans scans = SqlServerLogScans.read(connection);
    LocalDateTime sign =
        scans.last().isPresent()
            ? Objects.requireNonNullElse(scans.last().get().ended(), scans.now()).plus(patience)
            : Sql.one(connection, NEWEST_INSTANCE, row -> LocalDateTime.parse(row.getString(1)));
    SqlServerHost host = SqlServerHost.of(connection);
    boolean stopped =
        host != SqlServerHost.AZURE_DATABASE && sign.plus(WARN_AFTER).isBefore(scans.now());
    if (scans.isFailing() || stopped) {
      problems.add(Login.URL, trouble(scans, host));
    }
  }

  private static String trouble(SqlServerLogScans scans, SqlServerHost host) {
    return scans.isFailing()
        ? "The database's capture job fails, so no change reaches the change tables. To see why, run: SELECT * FROM sys.dm_cdc_errors;"
        : "The database's capture job is not running, so no change reaches the change tables. To mend that, %s."
            .formatted(host.startCapture());
  }

  /**
   * The present moment.
   *
   * @param past a place that is known to lie before it, though the job may not say so
   */
  Moment now(SqlServerLsn past) throws SQLException {
    Moment moment = new Moment(SqlServerLogScans.read(connection), past.atLeast(reached));
    open.add(moment);
    return moment;
  }

  /**
   * The place up to which the change tables are whole. It stops the task if the job has stopped.
   */
  SqlServerLsn look() throws SQLException {
    // In this order: what a scan has found is then in the commit history.
    SqlServerLogScans scans = SqlServerLogScans.read(connection);
    SqlServerCommitHistory.Commit last = commitHistory.last();
    boolean moved =
        last.lsn().isAfter(reached) || (!scans.isFailing() && !scans.last().equals(lastScan));
    lastScan = scans.last();
    reached = reached.atLeast(last.lsn());
    for (Iterator<Moment> moments = open.iterator(); moments.hasNext(); ) {
      Moment moment = moments.next();
      // A busy database has no empty scans, but its commits are captured in order.
      if (scans.caughtUpSince(moment.scans)
          || (last.lsn().isAfter(moment.known) && last.time().isAfter(moment.scans.now()))) {
        reached = reached.atLeast(moment.known);
        moment.lsn = reached;
        moments.remove();
      }
    }
    watch(moved, scans);
    return reached;
  }

  private void watch(boolean moved, SqlServerLogScans scans) throws SQLException {
    long now = clock.getAsLong();
    movedMicros = moved ? now : movedMicros;
    if (now - movedMicros >= Math.max(patience.toMillis(), LONGEST_PAUSE_MS) * 1000) {
      String cause = trouble(scans, SqlServerHost.of(connection));
      throw new CaptureBlockedException(
          Fault.of(
              FaultKind.OUTAGE, null, cause + " Capture goes on once it moves; nothing is lost."));
    } else if (now - Math.max(movedMicros, warnedMicros) >= WARN_AFTER.toMillis() * 1000) {
      log.warn(
          "{} Connect's status will show that after retry.timeout.ms.",
          trouble(scans, SqlServerHost.of(connection)));
      warnedMicros = now;
    }
  }
}
