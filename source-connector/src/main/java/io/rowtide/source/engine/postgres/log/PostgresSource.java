package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.metrics.RetainedLog;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.Chunk;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.task.ServerClock;
import io.rowtide.source.catalog.Catalog;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.Catalogs;
import io.rowtide.source.engine.postgres.catalog.PostgresTable;
import io.rowtide.source.engine.postgres.read.RowReader;
import io.rowtide.source.engine.postgres.read.Sessions;
import io.rowtide.source.engine.postgres.types.PostgresTypes;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.read.Unavailable;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the slot's stream, the catalog and the reading of rows together. */
final class PostgresSource implements LogSource {
  /** A transactional message is flushed at its commit, along with all the log before it. */
  private static final String FLUSHED_POINT =
      """
      SELECT CASE WHEN lsn <= pg_current_wal_flush_lsn() THEN lsn
             ELSE pg_logical_emit_message(true, 'rowtide', '') END - '0/0'
      FROM pg_current_wal_insert_lsn() lsn""";

  private final Sessions sessions;
  private final PostgresNames names;
  private final Connection control;
  private final Slot slot;
  private final Catalogs catalogs;
  private final Visibility visibility;
  private final RowReader reader;
  private final LogReader log;
  private final StaleCacheGuard guard;
  private final SourceInfo origin;
  private final ServerClock clock;
  private final Map<TableId, PostgresTable> tables = new HashMap<>();

  private long publication;
  private Set<TableId> unpublished = Set.of();
  private String history = "";
  private boolean catalogStale;
  private boolean skipped;
  private long confirmedAtStart;
  private @Nullable Connection replication;
  private @Nullable WalStream stream;

  PostgresSource(Sessions sessions, PostgresNames names, TableSelection selection)
      throws SQLException {
    this.sessions = sessions;
    this.names = names;
    control = sessions.control();
    Problems problems = new Problems();
    new ServerChecks(sessions, control, names).checkServer(problems);
    problems.throwIfAny();
    if (Sql.one(control, "SELECT pg_is_in_recovery()", row -> row.getBoolean(1))) {
      throw WalStream.broken("The server is a standby; connection.url must lead to its primary");
    }
    slot = new Slot(control, names.slot());
    PostgresTypes types = new PostgresTypes(control);
    catalogs = new Catalogs(sessions.database(), control, selection, names, types);
    visibility = new Visibility(control);
    reader = new RowReader(sessions);
    log = new LogReader(selection, types, visibility, reader);
    guard = new StaleCacheGuard(control, visibility);
    origin = new SourceInfo(PostgresDatabase.ENGINE, names.prefix(), control.getCatalog());
    clock = Sessions.clock(control);
  }

  @Override
  public SourceInfo origin() {
    return origin;
  }

  @Override
  public long clockMicros() {
    return clock.micros();
  }

  @Override
  public Catalog checkCatalog() throws SQLException {
    visibility.beforeCatalog();
    Catalogs.Found found = catalogs.check();
    if (stream != null && (found.publication() != publication || !ownsStream())) {
      throw WalStream.broken("The server dropped the replication stream or its publication");
    }
    publication = found.publication();
    unpublished = found.unpublished();
    catalogStale = false;
    tables.clear();
    found.tables().forEach(table -> tables.put(table.shape().table(), table));
    visibility.follow(found.tables());
    log.follow(found);
    return new Catalog(found.tables(), found.problems());
  }

  @Override
  public boolean isCatalogStale() {
    return catalogStale;
  }

  @Override
  public void startAfresh() throws SQLException, InterruptedException {
    Connection connection = reconnect();
    history = History.read(connection, control, publication).origin();
    confirmedAtStart = slot.recreate();
    skipped = false;
    start(connection, confirmedAtStart, 0);
    guard.trust(tables.values());
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier)
      throws SQLException, InterruptedException {
    Connection connection = reconnect();
    History server = History.read(connection, control, publication);
    history = server.origin();
    Optional<ResumeFailure> broken = server.otherDatabase(offset);
    if (broken.isEmpty()) {
      broken = slotBreak(offset);
    }
    if (broken.isEmpty()) {
      broken = server.forkFrom(offset, isFrontier, connection);
    }
    if (broken.isEmpty()) {
      start(connection, offset.log(), offset.ordinal());
      // Only now can nobody else move the slot.
      broken = slotBreak(offset);
    }
    if (broken.isEmpty()) {
      confirmedAtStart = slot.state().orElseThrow().confirmed();
      skipped = confirmedAtStart > offset.log();
    }
    if (broken.isEmpty() && skipped) {
      // The server starts there, whatever it was asked for.
      log.startAt(confirmedAtStart, 0);
    }
    return broken;
  }

  @Override
  public boolean hasSkipped() {
    return skipped;
  }

  private Optional<ResumeFailure> slotBreak(LogOffset offset) throws SQLException {
    return slot.whyUnusableFrom(offset.log()).map(reason -> new ResumeFailure(reason, false));
  }

  private Connection reconnect() throws SQLException, InterruptedException {
    if (replication != null) {
      sessions.end(replication);
      stream = null;
    }
    slot.awaitIdle();
    replication = sessions.replication();
    return replication;
  }

  private void start(Connection connection, long lsn, long ordinal) throws SQLException {
    stream = new WalStream(connection, names, lsn);
    log.startAt(lsn, ordinal);
  }

  @Override
  public boolean poll(LogListener listener) throws SQLException, InterruptedException {
    WalStream wal = Objects.requireNonNull(stream);
    ByteBuffer message = wal.read();
    if (message == null) {
      log.reached(wal.decodedTo());
      return false;
    }
    log.accept(Message.parse(message), listener);
    return true;
  }

  @Override
  public LogOffset offset() {
    return new LogOffset(history, log.log(), log.ordinal());
  }

  @Override
  public void release(LogOffset stored) {
    long position = Slot.signed(stored.log());
    // Some servers would let the slot move back.
    if (position > confirmedAtStart) {
      Objects.requireNonNull(stream).release(position);
    }
  }

  @Override
  public RetainedLog retainedLog() throws SQLException {
    return new RetainedLog(slot.heldBytes(), 0);
  }

  @Override
  public boolean ownsStream() throws SQLException {
    int sender = Objects.requireNonNull(stream).sender();
    return slot.state().filter(state -> state.reader() == sender).isPresent();
  }

  /** An asynchronous commit is visible before it is flushed, and only flushed log is streamed. */
  @Override
  public LogPoint now() throws SQLException {
    long lsn = Sql.one(control, FLUSHED_POINT, row -> row.getLong(1));
    return () -> log.log() >= lsn;
  }

  @Override
  public Optional<Chunk> read(TableId id, List<String> after, int rows, long bytes)
      throws SQLException, InterruptedException {
    PostgresTable table = Objects.requireNonNull(tables.get(id));
    if (unpublished.contains(id) || !visibility.allowsReading(table)) {
      return Optional.empty();
    }
    if (guard.distrusts(table)) {
      if (guard.isTimeToRestart(this)) {
        start(reconnect(), log.log(), log.ordinal());
      }
      return Optional.empty();
    }
    try {
      return Optional.of(Chunk.read(reader.of(table), after, rows, bytes, this));
    } catch (Unavailable unavailable) {
      catalogStale |= unavailable.isChanged();
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    sessions.close();
  }
}
