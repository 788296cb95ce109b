package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetOrigin;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.JdbcLogSource;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.MySqlPartitions;
import io.rowtide.source.engine.mysql.MySqlReaderLock;
import io.rowtide.source.engine.mysql.MySqlSourceDialect;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.MySqlTableSql;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import io.rowtide.source.engine.mysql.types.MySqlBinlogValues;
import io.rowtide.source.engine.mysql.types.MySqlCharsets;
import io.rowtide.source.method.log.LogDamaged;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.partition.PartitionLayout;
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

  private final BinlogEndpoint endpoint;
  private final MySqlReaderLock lock;
  private final MySqlCatalogReader catalog;
  private final MySqlPartitions partitions;
  private final MySqlTransactionTracker tracker;
  private final MySqlCommitVisibility visibility;
  private final MySqlRowChanges rows;
  private final MySqlLogReader events;
  private final long serverId;
  private final MySqlBinlogIdentity binlog;
  private volatile @Nullable BinlogStream stream;

  MySqlLogSource(MySqlSourceDialect dialect, SourceSessions sessions, BinlogEndpoint endpoint)
      throws SQLException {
    super(sessions);
    this.endpoint = endpoint;
    database = dialect.database();
    Settings settings = dialect.settings();
    server = MySqlServerInfo.read(sessions);
    Problems problems = new Problems();
    server.checkSetup(problems);
    problems.throwIfAny();
    lock = new MySqlReaderLock(sessions);
    lock.acquire();

    MySqlServerFlavor flavor = server.flavor();
    MySqlCharsets charsets =
        new MySqlCharsets(server.connection(), flavor.traits().collationsView());
    catalog = new MySqlCatalogReader(sessions, new TableSelection(settings, CaptureKind.LOG));
    partitions = new MySqlPartitions(server.connection());
    String url = OffsetOrigin.urlDigest(settings, origin());
    binlog = new MySqlBinlogIdentity(server, endpoint, url);
    tracker =
        new MySqlTransactionTracker(flavor, MySqlResumePoint.serverAt(server.identity(), url));
    visibility = new MySqlCommitVisibility(sessions, flavor, tracker);
    rows = new MySqlRowChanges(new MySqlBinlogValues(origin().engine(), charsets), tracker, tables);
    boolean foldsCase = !server.variable("lower_case_table_names").equals("0");
    events =
        new MySqlLogReader(
            flavor,
            charsets,
            tracker,
            rows,
            new MySqlStatementEffects(
                tables, catalog, partitions, rows.parents(), visibility, tracker, foldsCase));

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
    tracker.catalogRead(status.end());
    List<MySqlTable> found = catalog.check(problems, false);
    CapturableTables checked = follow(server.checkFilters(status, found, problems), problems);
    rows.catalogChanged();
    partitions.keepOnly(tables.keySet());
    return checked;
  }

  @Override
  public boolean logsPartitionDdl() {
    return true;
  }

  @Override
  public Optional<PartitionLayout> partitionsOf(SourceTable table) throws SQLException {
    return partitions.layoutOf((MySqlTable) table);
  }

  @Override
  public void startAfresh() throws SQLException, InterruptedException {
    start(server.flavor().visibleGtids(server.connection()), MySqlBinlogPosition.START, 1, 0);
  }

  @Override
  public Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier)
      throws SQLException, InterruptedException {
    MySqlResumePoint resumePoint = MySqlResumePoint.parse(offset.origin()).orElse(null);
    boolean isOurs = resumePoint != null && binlog.isOfThisBinlog(resumePoint);
    if (resumePoint != null && !isOurs && binlog.isPromotedReplica(resumePoint)) {
      return Optional.of(
          new ResumeFailure("the server failed over, and lacks changes already sent.", true));
    } else if (resumePoint == null || !isOurs) {
      return Optional.of(
          resumePoint != null && binlog.isServerOf(resumePoint)
              ? ResumeFailure.RESTORED
              : new ResumeFailure(
                  "the stored offset is from another server than this, or its binlog was reset or restored.",
                  false));
    }
    boolean sameServer = resumePoint.identity().equals(server.identity());
    // The old primary may have sent changes, to this task or an earlier one, that it alone had.
    if (!sameServer && !(isFrontier && offset.ordinal() == 0)) {
      return Optional.of(
          new ResumeFailure("the server failed over, and may lack changes already sent.", true));
    }
    try {
      start(
          resumePoint.gtids(),
          sameServer ? resumePoint.lastBegun() : MySqlBinlogPosition.START,
          offset.log(),
          offset.ordinal());
      if (sameServer && binlog.hasReusedGtids(resumePoint, offset.ordinal() == 0)) {
        return Optional.of(ResumeFailure.RESTORED);
      }
      boolean cutOff =
          offset.ordinal() > 0
              && new MySqlBinlogPosition(resumePoint.file(), Long.MAX_VALUE)
                  .isBefore(tracker.binlogPosition());
      return cutOff
          ? Optional.of(
              new ResumeFailure(
                  "a crash of the server cut off a transaction that was partly sent.", true))
          : Optional.empty();
    } catch (SQLException failure) {
      if (failure.getErrorCode() != CANNOT_SEND_BINLOG) {
        throw failure;
      } else if (binlog.isBehind(resumePoint)) {
        return Optional.of(ResumeFailure.RESTORED);
      }
      return Optional.of(
          ResumeFailure.ofLog(
              "the server's binlog does not go on from the stored GTIDs. If it was purged, raise binlog_expire_logs_seconds, or on RDS 'binlog retention hours'. The server says: "
                  + database.describe(failure),
              binlog.hasAllOf(resumePoint)));
    }
  }

  private void start(String gtids, MySqlBinlogPosition lastBegun, long number, long ordinal)
      throws SQLException, InterruptedException {
    closeStream();
    tracker.startAt(gtids, lastBegun, number, ordinal);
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
    return tracker.offset();
  }

  @Override
  public boolean ownsStream() throws SQLException {
    return lock.isHeld();
  }

  /** Whatever a query can see is in the binlog already. */
  @Override
  public LogPoint now() throws SQLException {
    MySqlBinlogPosition end = server.status().end();
    return () -> !tracker.binlogPosition().isBefore(end);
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
