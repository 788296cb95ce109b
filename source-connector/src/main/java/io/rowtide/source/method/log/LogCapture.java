package io.rowtide.source.method.log;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.index.LogCaptureIndexes;
import io.rowtide.source.capture.loop.CaptureLoop;
import io.rowtide.source.capture.loop.CapturedTables;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.partition.PartitionDdl;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Log and trigger capture on one connection. It emits the log's changes in batches; anything else
 * that the log shows ends the open batch first, and so takes effect at its own place.
 */
final class LogCapture extends CaptureLoop<SourceTable> implements LogListener {
  private static final int MESSAGES_PER_STEP = 4096;

  private record CatalogCheck(long micros, LogPoint point) {}

  private final LogSource source;
  private final StoredOffsets stored;
  private final SourceMeter meter;
  private final LogCaptureIndexes indexes;

  private final LogScans logScans;
  private final SnapshotScheduler snapshots;
  private final ComparisonScheduler comparisons;
  private final PartitionScheduler partitions;
  private final RefreshScheduler refreshes;
  private final LogListener listener;
  private final LogBatcher batcher = new LogBatcher(this::emitLogged);
  private final LogOffset first;
  private final LogPoint start;
  private final String version;
  private final long stepBytes;

  /** The last logged shape of each table that the guard has allowed. */
  private final Map<CapturedTable, Shape> allowed = new HashMap<>();

  /** The oldest check of the catalog that the stream has yet to pass. */
  private @Nullable CatalogCheck awaited;

  private long asOf;
  private @Nullable String damage;

  /**
   * The source's stream must stand at the tables' checkpoint, and {@code start} is the log's end.
   */
  LogCapture(
      Settings settings,
      LogSource source,
      StoredOffsets stored,
      LogCaptureIndexes indexes,
      RecordQueue queue,
      CapturedTables tables,
      LogPoint start) {
    super(settings, queue, tables, ScanRunner.besideLog(settings, source, tables.emitter(), start));
    this.source = source;
    this.stored = stored;
    this.indexes = indexes;
    meter = queue.meter();
    this.start = start;
    first = sent().offset();
    version = settings.get(SourceSettings.SNAPSHOT_VERSION);
    stepBytes = settings.get(SourceSettings.BUFFER_BYTES) / 16;
    refreshes = new RefreshScheduler(settings, source, scans);
    listener = new KeylessChanges(this, refreshes);
    logScans = new LogScans(settings, source, scans, refreshes);
    comparisons = new ComparisonScheduler(settings, logScans, indexes);
    partitions = new PartitionScheduler(settings, source, logScans);
    snapshots = new SnapshotScheduler(settings, tables, logScans, comparisons);
  }

  /** Takes the first check of the catalog, which must have found no problem. */
  void begin(CapturableTables catalog) throws SQLException {
    followCatalog(catalog.tables(), false);
    afterCatalogCheck();
    if (source.hasSkipped()) {
      // To link across changes that the stream passed over would hide any that Kafka has lost.
      for (CapturedTable table : tables.all()) {
        table.chain().startAnew();
        logScans.restartSnapshot(
            table, "the stored offset is older than one that was stored before it");
      }
    }
  }

  @Override
  protected void maintain() throws SQLException {
    stored
        .latest()
        .filter(checkpoint -> checkpoint.lineage() == sent().lineage())
        .ifPresent(checkpoint -> source.release(checkpoint.offset()));
    if (scans.claimDelivered(source, stored)) {
      heartbeatSoon();
    }
    refreshes.maintain();
  }

  @Override
  protected boolean isCatalogStale() throws SQLException {
    return scans.takeCatalogStale() || source.isCatalogStale();
  }

  @Override
  protected List<? extends SourceTable> describeTables(Problems problems) throws SQLException {
    CapturableTables catalog = source.checkCatalog();
    problems.addAll(catalog.problems());
    return catalog.tables();
  }

  @Override
  protected void followTables(Map<CapturedTable, SourceTable> present) throws SQLException {
    allowed.clear();
    refreshes.follow(present);
    snapshots.follow(present, source.clockMicros());
    partitions.follow(present);
  }

  @Override
  protected void dropTable(CapturedTable table) {
    scans.cancel(table);
  }

  /**
   * The check finds the changes that the log leaves out, so the tables are current once past it.
   */
  @Override
  protected void afterCatalogCheck() throws SQLException {
    meter.holds(source.retainedLog());
    if (awaited == null) {
      awaited = new CatalogCheck(source.clockMicros(), source.present());
    }
  }

  @Override
  protected boolean readChanges() throws SQLException, InterruptedException {
    int messages = 0;
    long mostBytes = Math.min(stepBytes, MemoryBudget.WORKER.share() / 16);
    try {
      while (messages < MESSAGES_PER_STEP
          && emitter.pendingBytes() + batcher.bytes() < mostBytes
          && source.poll(listener)) {
        messages++;
      }
    } catch (LogDamaged damaged) {
      damage = damaged.getMessage();
      batcher.endBatch();
      emitter.heartbeat();
      flush();
      throw damaged;
    }
    batcher.endBatch();
    if (awaited != null && awaited.point().isPassed()) {
      asOf = awaited.micros();
      awaited = null;
    }
    if (partitions.start(stored)) {
      heartbeatSoon();
    }
    comparisons.start(stored, source.clockMicros());
    return messages > 0;
  }

  @Override
  protected boolean hasBeenCurrent() {
    return asOf != 0;
  }

  @Override
  protected boolean isAboutToBeCurrent() {
    return awaited != null;
  }

  @Override
  protected Checkpoint checkpoint() {
    tables.all().forEach(table -> table.caughtUpTo(asOf));
    // A new snapshot.version allows a fresh start, and goes on doing so until the log has proved
    // readable.
    return tables.checkpoint(
        source.offset(), hasCaughtUp() ? version : sent().version(), indexes.id());
  }

  @Override
  protected boolean isMakingProgress() {
    return hasCaughtUp() || hasMoved();
  }

  /** Where to resume if this capture fails: all before it is in the queue or beyond. */
  Checkpoint sent() {
    return emitter.checkpoint();
  }

  boolean hasMoved() {
    return sent().offset().isAfter(first);
  }

  /** Whether the stream has passed all that earlier tasks can have emitted. */
  boolean hasCaughtUp() {
    return start.isPassed();
  }

  /** Why the log could not be read past {@link #sent}, if that is what ended this capture. */
  Optional<String> damage() {
    return Optional.ofNullable(damage);
  }

  @Override
  public void changed(Change change, long log, long ordinal) {
    batcher.add(change, new Position(sent().lineage(), log, ordinal, 0));
  }

  @SuppressWarnings("ReferenceEquality") // Spares most batches the guard's check.
  private void emitLogged(TableBatch batch, List<Position> positions) {
    CapturedTable table = tables.get(batch.shape().table());
    if (allowed.get(table) != batch.shape()) {
      if (!tables.guard().allows(batch.shape())) {
        logScans.restartSnapshot(
            table, "the log has its rows with columns that may be hidden ones under other names");
        return;
      }
      allowed.put(table, batch.shape());
    }
    emitter.emit(table, batch, positions::get);
    partitions.observe(table, batch);
    scans.observe(table, batch);
  }

  @Override
  public void read(TableBatch batch) {
    CapturedTable table = endBatchAndGet(batch.shape().table());
    emitter.emitRead(table, batch, source.offset());
    scans.observe(table, batch);
  }

  @Override
  public void needsSnapshot(TableId table, String reason) {
    logScans.restartSnapshot(endBatchAndGet(table), reason);
  }

  @Override
  public void partitionsAltered(TableId table, PartitionDdl ddl) {
    partitions.follow(endBatchAndGet(table), ddl);
  }

  @Override
  public void partitionLost(TableId table, long partition) {
    partitions.lost(endBatchAndGet(table), partition);
  }

  /** A comparison starts only between reads of the log, so the open batch can go on. */
  @Override
  public void needsComparison(TableId table) {
    comparisons.request(tables.get(table));
  }

  @Override
  public void mayHaveChanged(TableId table) {
    endBatchAndGet(table).snapshot().markSuspect();
  }

  /** Only a snapshot that is still to come can stand in for a change. */
  @Override
  public void cannotCarry(TableId id, String reason) {
    CapturedTable table = endBatchAndGet(id);
    if (!scans.isSnapshotAhead(table)) {
      throw new ConnectException(
          "Cannot carry a change to %s: %s. Once that is put right, set %s to a new value, or snapshot.version for all tables: a snapshot then takes the place of these changes."
              .formatted(id, reason, Settings.overrideKey(SourceSettings.SNAPSHOT_VERSION, id)));
    }
    logScans.restartSnapshot(table);
  }

  @Override
  public void catalogChanged() throws SQLException {
    batcher.endBatch();
    checkCatalog();
  }

  private CapturedTable endBatchAndGet(TableId table) {
    batcher.endBatch();
    return tables.get(table);
  }
}
