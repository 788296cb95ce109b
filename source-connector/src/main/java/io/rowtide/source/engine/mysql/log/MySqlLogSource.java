package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.JdbcLogSource;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import io.rowtide.source.engine.mysql.catalog.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import io.rowtide.source.engine.mysql.read.MySqlReaderLock;
import io.rowtide.source.engine.mysql.read.MySqlSourceDialect;
import io.rowtide.source.engine.mysql.read.MySqlTableSql;
import io.rowtide.source.engine.mysql.types.MySqlBinlogValues;
import io.rowtide.source.engine.mysql.types.MySqlCharsets;
import io.rowtide.source.method.log.LogDamaged;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the binlog's stream, the catalog and the reading of rows together. */
final class MySqlLogSource extends JdbcLogSource<MySqlTable> {
  private static final Logger logger = LoggerFactory.getLogger(MySqlLogSource.class);
  private static final int CANNOT_SEND_BINLOG = 1236;
  private static final int SAME_SERVER_ID = 4052;

  private final MySqlDatabase database;
  private final MySqlServerInfo server;
  private final MySqlServerChecks checks;
  private final BinlogEndpoint endpoint;
  private final MySqlReaderLock lock;
  private final MySqlCatalogReader catalog;
  private final MySqlTransactionTracker log;
  private final MySqlCommitVisibility visibility;
  private final MySqlRowChanges rows;
  private final MySqlLogReader events;

  private final long serverId;

  private volatile @Nullable BinlogStream stream;

  MySqlLogSource(MySqlSourceDialect dialect, SourceSessions sessions, BinlogEndpoint endpoint)
      throws SQLException {
    super(sessions);
    this.endpoint = endpoint;
    database = dialect.database();
    Settings settings = dialect.settings();
    server = MySqlServerInfo.read(sessions);
    checks = new MySqlServerChecks(server, database);
    Problems problems = new Problems();
    checks.checkSetup(problems);
    problems.throwIfAny();
    lock = new MySqlReaderLock(server.connection(), settings);
    lock.acquire();

    MySqlServerFlavor flavor = server.flavor();
    MySqlCharsets charsets = new MySqlCharsets(server.connection(), flavor.collationsView());
    catalog = new MySqlCatalogReader(sessions, new TableSelection(settings, CaptureKind.LOG));
    log = new MySqlTransactionTracker(flavor, server.identity());
    visibility = new MySqlCommitVisibility(sessions, flavor, log);

    rows = new MySqlRowChanges(new MySqlBinlogValues(flavor.engine(), charsets), log, tables);
    boolean foldsCase = !server.variable("lower_case_table_names").equals("0");
    events =
        new MySqlLogReader(
            flavor,
            charsets,
            log,
            rows,
            new MySqlStatementEffects(tables, catalog, rows.parents(), visibility, log, foldsCase));

    String prefix = settings.get(SourceSettings.TOPIC_PREFIX);

    long chosenId = settings.get(MySqlLogEngine.SERVER_ID);
    // Ids that people choose are small.
    serverId = chosenId != 0 ? chosenId : Long.parseLong(Digest.hex(7, prefix), 16) | 1L << 30;

    if (!server.variable("sync_binlog").equals("1")) {
      logger.warn(
          "sync_binlog is not 1, so a power cut can leave the binlog and the tables at odds. After one, change snapshot.version.");
    }
  }

  @Override
  public CapturableTables checkCatalog() throws SQLException {
    Problems problems = new Problems();
    MySqlServerInfo.Status status = server.status();
    log.catalogRead(status.end());
    List<MySqlTable> found = catalog.check(problems, false);
    checks.checkFilters(status, found, problems);
    CapturableTables checked = follow(found, problems);
    rows.catalogChanged();
    return checked;
  }

  @Override
  public void startAfresh() throws SQLException, InterruptedException {
    start(server.flavor().visibleGtids(server.connection()), MySqlBinlogPosition.START, 1, 0);
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier)
      throws SQLException, InterruptedException {
    MySqlOffset place = MySqlOffset.parse(offset.origin()).orElse(null);
    if (place == null) {
      return Optional.of(MySqlResumeCheck.ANOTHER_SERVER);
    }
    Optional<ResumeFailure> broken =
        new MySqlResumeCheck(server, endpoint).from(place, isFrontier && offset.ordinal() == 0);
    if (broken.isPresent()) {
      return broken;
    }
    try {
      start(
          place.gtids(),
          place.server().equals(server.identity()) ? place.lastBegun() : MySqlBinlogPosition.START,
          offset.log(),
          offset.ordinal());
      boolean cutOff =
          offset.ordinal() > 0
              && new MySqlBinlogPosition(place.file(), Long.MAX_VALUE).isBefore(log.coordinates());
      return cutOff
          ? Optional.of(
              new ResumeFailure(
                  "a crash of the server cut off a transaction that was partly sent.", true))
          : Optional.empty();
    } catch (SQLException failure) {
      if (failure.getErrorCode() != CANNOT_SEND_BINLOG) {
        throw failure;
      }
      return Optional.of(
          new ResumeFailure(
              "the server's binlog does not go on from the stored GTIDs. If it was purged, raise binlog_expire_logs_seconds, or on RDS 'binlog retention hours'. The server says: "
                  + database.describe(failure),
              false));
    }
  }

  private void start(String gtids, MySqlBinlogPosition lastBegun, long number, long ordinal)
      throws SQLException, InterruptedException {
    closeStream();
    log.startAt(gtids, lastBegun, number, ordinal);
    BinlogStream opened = BinlogStream.after(endpoint, serverId, gtids);
    stream = opened;
    events.open(opened);
  }

  @Override
  public boolean poll(LogListener listener) throws SQLException, InterruptedException {
    try {
      return events.poll(Objects.requireNonNull(stream), listener);
    } catch (SQLException failure) {
      int code = failure.getErrorCode();
      if (code == SAME_SERVER_ID
          || (code == CANNOT_SEND_BINLOG
              && String.valueOf(failure.getMessage()).contains("same server_"))) {
        throw new ConnectException(
            "Another reader of the binlog has connected with the id %s, and the server keeps only one. Give this connector a server.id that nothing else has."
                .formatted(serverId));
      }
      // A crash leaves MariaDB's file cut off. From its last whole transaction, the next file is
      // sent.
      throw code == CANNOT_SEND_BINLOG ? new LogDamaged(database.describe(failure)) : failure;
    }
  }

  @Override
  public LogOffset offset() {
    return log.offset();
  }

  /** The server keeps its binlog by age, whoever reads it. */
  @Override
  public void release(LogOffset stored) {}

  @Override
  public boolean ownsStream() throws SQLException {
    return lock.isHeld();
  }

  /** Whatever a query can see is in the binlog already. */
  @Override
  public LogPoint now() throws SQLException {
    MySqlBinlogPosition end = server.status().end();
    return () -> !log.coordinates().isBefore(end);
  }

  @Override
  protected Optional<TableSql> snapshotSql(MySqlTable table) {
    return Optional.of(MySqlTableSql.of(database, table, visibility));
  }

  private void closeStream() {
    BinlogStream open = stream;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() {
    closeStream();
    sessions.close();
  }
}
