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
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.catalog.PostgresTable;
import io.rowtide.source.engine.postgres.read.PostgresSourceDialect;
import io.rowtide.source.engine.postgres.read.RowReader;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.read.TableUnavailable;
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
final class PostgresLogSource implements LogSource {
  /** A transactional message is flushed at its commit, along with all the log before it. */
  private static final String FLUSHED_POINT =
      """
      SELECT CASE WHEN lsn <= pg_current_wal_flush_lsn() THEN lsn
             ELSE pg_logical_emit_message(true, 'rowtide', '') END - '0/0'
      FROM pg_current_wal_insert_lsn() lsn""";

  private final PostgresSourceDialect sessions;
  private final PostgresReplicationNames names;
  private final Connection control;
  private final PostgresSlot slot;
  private final PostgresLogCatalog catalogs;
  private final PostgresCommitVisibility visibility;
  private final RowReader reader;
  private final PostgresLogReader log;
  private final PostgresStaleCacheGuard guard;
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
  private @Nullable PostgresWalStream stream;

  PostgresLogSource(
      PostgresSourceDialect sessions, PostgresReplicationNames names, TableSelection selection)
      throws SQLException {
    this.sessions = sessions;
    this.names = names;
    control = sessions.control();
    Problems problems = new Problems();
    new PostgresServerChecks(sessions, control, names).checkServer(problems);
    problems.throwIfAny();
    if (Sql.one(control, "SELECT pg_is_in_recovery()", row -> row.getBoolean(1))) {
      throw PostgresWalStream.broken(
          "The server is a standby; connection.url must lead to its primary");
    }
    slot = new PostgresSlot(control, names.slot());
    PostgresTypeResolver types = new PostgresTypeResolver(control);
    catalogs = new PostgresLogCatalog(sessions.database(), control, selection, names, types);
    visibility = new PostgresCommitVisibility(control);
    reader = new RowReader(sessions);
    log = new PostgresLogReader(selection, types, visibility, reader);
    guard = new PostgresStaleCacheGuard(control, visibility);
    origin = new SourceInfo(PostgresDatabase.ENGINE, names.prefix(), control.getCatalog());
    clock = PostgresSourceDialect.clock(control);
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
  public CapturableTables checkCatalog() throws SQLException {
    visibility.beforeCatalog();
    PostgresLogCatalog.Found found = catalogs.check();
    if (stream != null && (found.publication() != publication || !ownsStream())) {
      throw PostgresWalStream.broken(
          "The server dropped the replication stream or its publication");
    }
    publication = found.publication();
    unpublished = found.unpublished();
    catalogStale = false;
    tables.clear();
    found.tables().forEach(table -> tables.put(table.shape().table(), table));
    visibility.follow(found.tables());
    log.follow(found);
    return new CapturableTables(found.tables(), found.problems());
  }

  @Override
  public boolean isCatalogStale() {
    return catalogStale;
  }

  @Override
  public void startAfresh() throws SQLException, InterruptedException {
    Connection connection = reconnect();
    history = PostgresWalIdentity.read(connection, control, publication).origin();
    confirmedAtStart = slot.recreate();
    skipped = false;
    start(connection, confirmedAtStart, 0);
    guard.trust(tables.values());
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier)
      throws SQLException, InterruptedException {
    Connection connection = reconnect();
    PostgresWalIdentity server = PostgresWalIdentity.read(connection, control, publication);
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
    stream = new PostgresWalStream(connection, names, lsn);
    log.startAt(lsn, ordinal);
  }

  @Override
  public boolean poll(LogListener listener) throws SQLException, InterruptedException {
    PostgresWalStream wal = Objects.requireNonNull(stream);
    ByteBuffer message = wal.read();
    if (message == null) {
      log.reached(wal.decodedTo());
      return false;
    }
    log.accept(PostgresLogMessage.parse(message), listener);
    return true;
  }

  @Override
  public LogOffset offset() {
    return new LogOffset(history, log.log(), log.ordinal());
  }

  @Override
  public void release(LogOffset stored) {
    long position = PostgresSlot.signed(stored.log());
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
    } catch (TableUnavailable unavailable) {
      catalogStale |= unavailable.isChanged();
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    sessions.close();
  }
}
