package io.rowtide.source.method.log;

import io.rowtide.core.chain.Position;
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
import io.rowtide.source.capture.table.TableChain;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Log and trigger capture on one connection. */
final class LogCapture extends CaptureLoop<SourceTable> {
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
  private final LogChangeEmitter changes;
  private final boolean fenced;
  private final LogOffset first;
  private final LogPoint start;
  private final String version;
  private final long stepBytes;

  /** The oldest check of the catalog that the stream has yet to pass. */
  private @Nullable CatalogCheck awaited;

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
    super(
        settings,
        source,
        queue,
        tables,
        ScanRunner.besideLog(settings, source, tables.emitter(), start));
    this.source = source;
    this.stored = stored;
    this.indexes = indexes;
    meter = queue.meter();
    this.start = start;
    first = sent().offset();
    version = settings.get(SourceSettings.SNAPSHOT_VERSION);
    stepBytes = settings.get(SourceSettings.BUFFER_BYTES) / 16;
    refreshes = new RefreshScheduler(settings, source, scans, tables.holds());

    logScans = new LogScans(settings, source, scans, refreshes);
    comparisons = new ComparisonScheduler(settings, logScans, indexes);
    partitions = new PartitionScheduler(settings, source, logScans);
    snapshots = new SnapshotScheduler(settings, tables, logScans, comparisons);
    changes =
        new LogChangeEmitter(
            source, tables, scans, logScans, comparisons, partitions, this::checkCatalog);
    listener = new KeylessChanges(changes, refreshes);
    fenced = SourceSettings.isFenced(settings);
  }

  /** Takes the first check of the catalog. */
  void begin(CapturableTables catalog) throws SQLException {
    followCatalog(catalog.tables(), catalog.problems());
    afterCatalogCheck();
    if (source.hasSkipped()) {
      // To link across changes that the stream passed over would hide any that Kafka has lost.
      for (CapturedTable table : tables.all()) {
        table.chain().startAnew();
        changes.needsSnapshot(
            table.id(), "the stored offset is older than one that was stored before it");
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
    changes.forgetShapes();
    refreshes.follow(present);
    snapshots.follow(present, source.clockMicros());
    partitions.follow(present);
  }

  @Override
  protected void dropTable(CapturedTable table) {
    changes.endBatch();
    scans.cancel(table);
  }

  /**
   * A task that started from before the hold would replay the changes that passed, and a sink that
   * had seen later ones would take them for duplicates. So the table waits until a stored offset
   * calls for its snapshot. A stale task can still store an older one, so it also begins a new
   * chain, by which the sink knows that a snapshot is owed.
   */
  @Override
  protected boolean resumeTable(CapturedTable table) {
    TableChain chain = table.chain();
    boolean safe =
        fenced
            || chain.last().equals(Position.START)
            || stored.latest().stream()
                .flatMap(checkpoint -> checkpoint.tables().stream())
                .anyMatch(
                    state ->
                        state.table().equals(table.id())
                            && state.fingerprint().isEmpty()
                            && state.seq() == chain.seq());
    if (safe) {
      chain.startAnew();
    }
    return safe;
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
          && changes.pendingBytes() < mostBytes
          && source.poll(listener)) {
        messages++;
      }
    } catch (LogDamaged damaged) {
      damage = damaged.getMessage();
      changes.endBatch();
      emitter.heartbeat();
      flush();
      throw damaged;
    }
    changes.endBatch();
    if (awaited != null && awaited.point().isPassed()) {
      changes.setReadUpTo(awaited.micros());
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
    return changes.readUpTo() != 0;
  }

  @Override
  protected boolean isAboutToBeCurrent() {
    return awaited != null;
  }

  @Override
  protected Checkpoint checkpoint() {
    tables.all().forEach(table -> table.caughtUpTo(changes.readUpTo()));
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
}
