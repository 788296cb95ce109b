package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetOrigin;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.engine.JdbcLogSource;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.sqlserver.SqlServerReaderLock;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import io.rowtide.source.engine.sqlserver.SqlServerTableSql;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Presents the change tables as one log, and puts that together with the catalog and the reading of
 * rows.
 */
final class SqlServerLogSource extends JdbcLogSource<SourceTable> {
  private static final String METHOD = "change-tables";
  private static final long LOOK_MS = 200;

  private final SqlServerReaderLock lock;
  private final SqlServerCdcCatalog catalog;
  private final SqlServerCommitHistory commitHistory;
  private final SqlServerCaptureJob job;
  private final SqlServerLogReader logReader;
  private final OffsetOrigin here;
  private final long lookMicros;
  private SqlServerLsn captured = SqlServerLsn.ZERO;
  private long nextLook;
  private boolean missedAnObject;

  SqlServerLogSource(SqlServerSourceDialect dialect, SourceSessions sessions) throws SQLException {
    super(sessions);
    Settings settings = dialect.settings();
    lookMicros = 1000 * Math.min(LOOK_MS, settings.get(SourceSettings.HEARTBEAT).toMillis());
    Connection connection = sessions.connection();
    lock = new SqlServerReaderLock(sessions);
    lock.acquire();
    catalog = SqlServerCdcCatalog.of(sessions, settings);
    commitHistory = new SqlServerCommitHistory(connection);
    job =
        new SqlServerCaptureJob(
            connection, commitHistory, this::clockMicros, settings.get(Retry.TIMEOUT));
    logReader = new SqlServerLogReader(sessions, settings, commitHistory);
    Problems problems = new Problems();
    here = OffsetOrigin.of(METHOD, settings, origin(), catalog.identity(dialect, problems), "");
    problems.throwIfAny();
  }

  @Override
  public CapturableTables checkCatalog() throws SQLException {
    Problems problems = new Problems();
    CapturableTables found = follow(catalog.check(problems, false), problems);
    logReader.follow(tracked());
    return found;
  }

  private List<SqlServerTrackedTable> tracked() {
    return tables.values().stream()
        .filter(SqlServerTrackedTable.class::isInstance)
        .map(SqlServerTrackedTable.class::cast)
        .toList();
  }

  /** Such a table needs no capture instance. */
  @Override
  public boolean showsKeylessWrites() {
    return false;
  }

  @Override
  public void startAfresh() throws SQLException {
    logReader.startAt(SqlServerReadPosition.at(commitHistory.last().lsn()));
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier) throws SQLException {
    OffsetOrigin stored = OffsetOrigin.parse(offset.origin());
    Optional<ResumeFailure> broken = here.checkResume(stored);
    if (broken.isPresent()) {
      return broken;
    }
    SqlServerReadPosition position =
        SqlServerReadPosition.parse(SqlServerLsn.of(offset), stored.methodState()).orElse(null);
    if (position == null) {
      return Optional.of(ResumeFailure.ofLog("the stored offset is damaged.", true));
    } else if (position.to().isAfter(commitHistory.last().lsn().atLeast(beforeInstances()))) {
      return Optional.of(
          new ResumeFailure(
              "the change tables end before the stored offset, as after a restore.", true));
    }
    logReader.startAt(position);
    return Optional.empty();
  }

  /** A new instance can begin past the last commit that the job has captured. */
  private SqlServerLsn beforeInstances() {
    return tracked().stream()
        .flatMap(SqlServerTrackedTable::instances)
        .map(instance -> instance.low().previous())
        .reduce(SqlServerLsn.ZERO, SqlServerLsn::atLeast);
  }

  /** It gives way at each window's end, which is where a chunk can be emitted. */
  @Override
  public boolean poll(LogListener listener) throws SQLException {
    if (catalogStale || clockMicros() < nextLook) {
      return false;
    }
    try {
      boolean more =
          (!logReader.position().isBetweenWindows() || openWindow()) && logReader.step(listener);
      missedAnObject = false;
      return more;
    } catch (TableUnavailable unavailable) {
      catalogStale = unavailable.isChanged();
    } catch (SQLException failure) {
      // What a fresh look at the catalog did not explain is an error.
      catalogStale = database().isMissing(failure) && !missedAnObject;
      missedAnObject |= catalogStale;
      // The job keeps its rows locked for as long as it copies a large transaction.
      if (!catalogStale && !database().isLockTimeout(failure)) {
        throw failure;
      }
    }
    nextLook = clockMicros() + lookMicros;
    return false;
  }

  private boolean openWindow() throws SQLException {
    SqlServerLsn from = logReader.position().from();
    if (!captured.isAfter(from)) {
      captured = job.look();
    }
    if (!captured.isAfter(from)) {
      nextLook = clockMicros() + lookMicros;
      return false;
    }
    logReader.open(captured);
    return true;
  }

  /** Inside a window the tables stand at different places, so the offset stays at its start. */
  @Override
  public LogOffset offset() {
    SqlServerReadPosition position = logReader.position();
    return new LogOffset(
        new OffsetOrigin(METHOD, here.url(), here.database(), position.toString()).origin(),
        position.from().block(),
        position.from().ordinal(SqlServerLsn.MOST_EVENTS));
  }

  @Override
  public boolean ownsStream() throws SQLException {
    return lock.isHeld();
  }

  /** A chunk takes the offset as its place, so a point counts as passed only between windows. */
  @Override
  public LogPoint now() throws SQLException {
    SqlServerCaptureJob.Moment moment = job.now(beforeInstances());
    return () ->
        logReader.position().isBetweenWindows() && moment.isWithin(logReader.position().from());
  }

  /** A change is captured only after its commit, so a read sees all that was emitted. */
  @Override
  protected Optional<TableSql> snapshotSql(SourceTable table) {
    if (!(table instanceof SqlServerTrackedTable tracked)) {
      return Optional.of(SqlServerTableSql.of(sessions, (SqlServerTable) table));
    }
    return tracked.current().hasBegun()
        ? Optional.of(SqlServerTableSql.of(sessions, tracked.table()))
        : Optional.empty();
  }
}
