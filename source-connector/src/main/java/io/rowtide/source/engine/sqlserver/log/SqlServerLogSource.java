package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetOrigin;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.JdbcSourceClient;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerTable;
import io.rowtide.source.engine.sqlserver.read.Described;
import io.rowtide.source.engine.sqlserver.read.RowReader;
import io.rowtide.source.engine.sqlserver.read.Sessions;
import io.rowtide.source.engine.sqlserver.read.SqlServerReaderLock;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.TableUnavailable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Presents the change tables as one log, and puts that together with the catalog and the reading of
 * rows.
 */
final class SqlServerLogSource implements LogSource, JdbcSourceClient {
  private static final String METHOD = "change-tables";
  private static final long LOOK_MS = 200;

  private final Sessions sessions;
  private final ControlConnection control;
  private final SqlServerReaderLock lock;
  private final SqlServerCdcCatalog setup;
  private final RowReader reader;
  private final SqlServerCommitHistory timeline;
  private final SqlServerCaptureJob job;
  private final SqlServerLogReader windows;
  private final OffsetOrigin here;
  private final Map<TableId, SqlServerTrackedTable> tables = new HashMap<>();
  private final long lookMicros;
  private SqlServerLsn captured = SqlServerLsn.ZERO;
  private long nextLook;
  private boolean catalogStale;
  private boolean missedAnObject;

  SqlServerLogSource(Sessions sessions) throws SQLException {
    this.sessions = sessions;
    Settings settings = sessions.settings();
    lookMicros = 1000 * Math.min(LOOK_MS, settings.get(SourceSettings.HEARTBEAT).toMillis());
    control = sessions.control();
    Connection connection = control.connection();
    lock = sessions.lock(connection);
    lock.acquire();
    setup =
        new SqlServerCdcCatalog(
            connection, sessions.rules(connection, new TableSelection(settings, CaptureKind.LOG)));
    reader = new RowReader(sessions);
    timeline = new SqlServerCommitHistory(connection);
    job =
        new SqlServerCaptureJob(
            connection, timeline, control.clock()::micros, settings.get(Retry.TIMEOUT));
    windows = new SqlServerLogReader(sessions, control, reader, timeline);
    Problems problems = new Problems();
    here =
        OffsetOrigin.of(
            METHOD,
            settings,
            control.origin(),
            SqlServerCdcCatalog.identity(control, problems),
            "");
    problems.throwIfAny();
  }

  @Override
  public ControlConnection control() {
    return control;
  }

  @Override
  public CapturableTables checkCatalog() throws SQLException {
    Problems problems = new Problems();
    List<SqlServerTrackedTable> found = setup.check(problems, false);
    tables.clear();
    found.forEach(table -> tables.put(table.shape().table(), table));
    windows.follow(found);
    catalogStale = false;
    return new CapturableTables(found, problems);
  }

  @Override
  public boolean isCatalogStale() {
    return catalogStale;
  }

  @Override
  public void startAfresh() throws SQLException {
    windows.startAt(SqlServerOffset.at(timeline.last().lsn()));
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier) throws SQLException {
    OffsetOrigin stored = OffsetOrigin.parse(offset.origin());
    Optional<ResumeFailure> broken = here.checkResume(stored);
    if (broken.isPresent()) {
      return broken;
    }
    SqlServerOffset place =
        SqlServerOffset.parse(SqlServerLsn.of(offset), stored.methodState()).orElse(null);
    if (place == null) {
      return Optional.of(new ResumeFailure("the stored offset is damaged.", false));
    } else if (place.to().isAfter(timeline.last().lsn().atLeast(beforeInstances()))) {
      return Optional.of(
          new ResumeFailure(
              "the change tables end before the stored offset, as after a restore.", true));
    }
    windows.startAt(place);
    return Optional.empty();
  }

  /** A new instance can begin past the last commit that the job has captured. */
  private SqlServerLsn beforeInstances() {
    return tables.values().stream()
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
          (!windows.place().isBetweenWindows() || openWindow()) && windows.step(listener);
      missedAnObject = false;
      return more;
    } catch (TableUnavailable unavailable) {
      catalogStale = unavailable.isChanged();
    } catch (SQLException failure) {
      // What a fresh look at the catalog did not explain is an error.
      catalogStale = SqlServerCatalogReader.isChanged(failure) && !missedAnObject;
      missedAnObject |= catalogStale;
      // The job keeps its rows locked for as long as it copies a large transaction.
      if (!catalogStale && !SqlServerCatalogReader.isLocked(failure)) {
        throw failure;
      }
    }
    nextLook = clockMicros() + lookMicros;
    return false;
  }

  private boolean openWindow() throws SQLException {
    SqlServerLsn from = windows.place().from();
    if (!captured.isAfter(from)) {
      captured = job.look();
    }
    if (!captured.isAfter(from)) {
      nextLook = clockMicros() + lookMicros;
      return false;
    }
    windows.open(captured);
    return true;
  }

  /** Inside a window the tables stand at different places, so the offset stays at its start. */
  @Override
  public LogOffset offset() {
    SqlServerOffset place = windows.place();
    return new LogOffset(
        new OffsetOrigin(METHOD, here.url(), here.database(), place.toString()).origin(),
        place.from().block(),
        place.from().ordinal(SqlServerLsn.MOST_EVENTS));
  }

  /** Cleanup goes by age, whoever reads. */
  @Override
  public void release(LogOffset stored) {}

  @Override
  public boolean ownsStream() throws SQLException {
    return lock.isHeld();
  }

  /** A chunk takes the offset as its place, so a point counts as passed only between windows. */
  @Override
  public LogPoint now() throws SQLException {
    SqlServerCaptureJob.Moment moment = job.now(beforeInstances());
    return () -> windows.place().isBetweenWindows() && moment.isWithin(windows.place().from());
  }

  /** A change is captured only after its commit, so a read sees all that was emitted. */
  @Override
  public Optional<Chunk> read(TableId id, List<String> after, int rows, long bytes)
      throws SQLException {
    SqlServerTrackedTable tracked = Objects.requireNonNull(tables.get(id));
    if (!tracked.current().hasBegun()) {
      return Optional.empty();
    }
    SqlServerTable table = tracked.table();
    try {
      ReadableTable source =
          reader.of(Described.of(sessions.database(), control.connection(), table, ""));
      return Optional.of(Chunk.read(source, after, rows, bytes, this));
    } catch (TableUnavailable unavailable) {
      catalogStale |= unavailable.isChanged();
      return Optional.empty();
    }
  }
}
