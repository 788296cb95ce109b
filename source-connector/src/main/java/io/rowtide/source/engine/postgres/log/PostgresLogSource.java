package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.metrics.RetainedLog;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.engine.JdbcLogSource;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.postgres.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.PostgresReplicationNames;
import io.rowtide.source.engine.postgres.PostgresSourceDialect;
import io.rowtide.source.engine.postgres.PostgresTable;
import io.rowtide.source.engine.postgres.PostgresTableSql;
import io.rowtide.source.method.log.LogListener;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the slot's stream, the catalog and the reading of rows together. */
final class PostgresLogSource extends JdbcLogSource<PostgresTable> {
  /** A transactional message is flushed at its commit, along with all the log before it. */
  private static final String FLUSHED_POINT =
      """
      SELECT CASE WHEN lsn <= pg_current_wal_flush_lsn() THEN lsn
             ELSE pg_logical_emit_message(true, 'rowtide', '') END - '0/0'
      FROM pg_current_wal_insert_lsn() lsn""";

  private final PostgresSourceDialect dialect;
  private final PostgresReplicationNames names;
  private final Connection control;
  private final PostgresSlot slot;
  private final PostgresLogCatalog catalog;
  private final PostgresCommitVisibility visibility;
  private final PostgresLogReader log;
  private final PostgresStaleCacheGuard guard;

  private final PostgresIdentityWatch identities;
  private long publication;
  private Set<TableId> unpublished = Set.of();
  private String walOrigin = "";
  private boolean skipped;
  private long confirmed;
  private @Nullable Connection replication;
  private @Nullable PostgresWalStream stream;

  PostgresLogSource(PostgresSourceDialect dialect, SourceSessions sessions) throws SQLException {
    super(sessions);
    this.dialect = dialect;
    names = PostgresReplicationNames.of(dialect.settings());
    control = sessions.connection();
    PostgresServerChecks.requireNamedStandbys(control);
    if (Sql.isTrue(control, "SELECT pg_is_in_recovery()")) {
      throw PostgresWalStream.broken(
          "The server is a standby; connection.url must lead to its primary");
    }
    slot = new PostgresSlot(control, names.slot());
    catalog = new PostgresLogCatalog(sessions, dialect.settings());
    visibility = new PostgresCommitVisibility(control, sessions.waits());
    PostgresRowChanges rows =
        new PostgresRowChanges(
            table -> sessions.rows(PostgresTableSql.of(dialect, table)), visibility);
    log = new PostgresLogReader(catalog, visibility, rows);
    guard = new PostgresStaleCacheGuard(control, visibility);
    identities = new PostgresIdentityWatch(control);
  }

  @Override
  public boolean isCatalogStale() throws SQLException {
    return catalogStale || identities.findsNew(publication);
  }

  /** Such a table is not published: with no replica identity, its updates would then fail. */
  @Override
  public boolean showsKeylessWrites() {
    return false;
  }

  @Override
  public Map<TableId, String> writeCounters() throws SQLException {
    return PostgresWriteCounters.read(control, tables.values());
  }

  @Override
  public CapturableTables checkCatalog() throws SQLException {
    PostgresServerChecks.requireNamedStandbys(control);
    visibility.beforeCatalog();
    PostgresLogCatalog.Checked found = catalog.check();
    if (stream != null && (found.publication() != publication || !ownsStream())) {
      throw PostgresWalStream.broken(
          "The server dropped the replication stream or its publication");
    }
    publication = found.publication();
    unpublished = found.unpublished();
    visibility.follow(found.tables());
    log.follow(found);
    return follow(found.tables(), found.problems());
  }

  @Override
  public void startAfresh() throws SQLException, InterruptedException {
    Connection connection = reconnect();
    walOrigin = PostgresWalIdentity.read(connection, control, publication).origin();
    confirmed = slot.recreate(sessions.waits());
    skipped = false;
    start(connection, confirmed, 0);
    guard.trust(tables.values());
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier)
      throws SQLException, InterruptedException {
    Connection connection = reconnect();
    PostgresWalIdentity server = PostgresWalIdentity.read(connection, control, publication);
    walOrigin = server.origin();
    Optional<ResumeFailure> broken = server.otherDatabase(offset).or(() -> server.behind(offset));
    boolean sameHistory = broken.isEmpty() && server.goesOnFrom(offset, connection);
    if (broken.isEmpty()) {
      // A task that met the failover may have made the slot anew, and stored no offset since.
      boolean remade = !server.isTimelineOf(offset) && slot.isPast(offset.log());
      broken =
          remade ? server.forkFrom(offset, false, connection) : slotFailure(offset, sameHistory);
    }
    if (broken.isEmpty()) {
      broken = server.forkFrom(offset, isFrontier, connection);
    }
    if (broken.isEmpty()) {
      start(connection, offset.log(), offset.ordinal());
      // Only now can nobody else move the slot.
      broken = slotFailure(offset, sameHistory);
    }
    if (broken.isEmpty()) {
      confirmed = slot.state().orElseThrow().confirmed();
      skipped = confirmed > offset.log();
    }
    if (broken.isEmpty() && skipped) {
      // The server starts there, whatever it was asked for.
      log.startAt(confirmed, 0);
    }
    return sameHistory ? broken.map(ResumeFailure::withHistory) : broken;
  }

  @Override
  public boolean hasSkipped() {
    return skipped;
  }

  private Optional<ResumeFailure> slotFailure(LogOffset offset, boolean sameHistory)
      throws SQLException {
    return slot.whyUnusableFrom(offset.log())
        .map(reason -> ResumeFailure.ofLog(reason, sameHistory));
  }

  private Connection reconnect() throws SQLException, InterruptedException {
    if (replication != null) {
      sessions.end(replication);
      stream = null;
    }
    slot.awaitIdle();
    replication = dialect.connectForReplication(sessions);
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
    return new LogOffset(walOrigin, log.log(), log.ordinal());
  }

  @Override
  public void release(LogOffset stored) {
    long position = PostgresSlot.signed(stored.log());
    // Some servers would let the slot move back.
    if (position > confirmed) {
      // A report of it would end the wait of commits that no real standby has.
      try {
        PostgresServerChecks.requireNamedStandbys(control);
        Objects.requireNonNull(stream).release(position);
        confirmed = position;
      } catch (SQLException outage) {
        // The check of the catalog meets it again, and ends the stream.
        catalogStale = true;
      }
    }
  }

  @Override
  public RetainedLog retainedLog() throws SQLException {
    return new RetainedLog(slot.heldBytes().orElse(0L), 0);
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
  protected Optional<TableSql> snapshotSql(PostgresTable table)
      throws SQLException, InterruptedException {
    if (table.isKeyless()) {
      return Optional.of(PostgresTableSql.of(dialect, table));
    } else if (unpublished.contains(table.shape().table()) || !visibility.allowsReading(table)) {
      return Optional.empty();
    }
    if (guard.distrusts(table)) {
      if (guard.isTimeToRestart(this)) {
        start(reconnect(), log.log(), log.ordinal());
      }
      return Optional.empty();
    }
    return Optional.of(PostgresTableSql.of(dialect, table));
  }
}
