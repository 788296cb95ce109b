package io.rowtide.source.method.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.index.StreamIndexes;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.capture.snapshot.Snapshots;
import io.rowtide.source.capture.task.Capture;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.GracePeriod;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/** The main loop's body: the log, snapshots, catalog checks and heartbeats, on one thread. */
public final class LogCapture implements Capture.Run, LogListener {

  private static final int MESSAGES_PER_STEP = 4096;
  private static final long SOON_MICROS = 200_000;

  private record Checked(long micros, LogPoint point) {}

  private final LogSource source;
  private final StoredOffsets stored;
  private final RecordQueue queue;
  private final GracePeriod gracePeriod;
  private final LogOffset first;
  private final Emitter emitter;
  private final Snapshots snapshots;
  private final CapturedTables tables;
  private final Comparisons comparisons;
  private final StreamIndexes indexes;
  private final LogPoint start;
  private final String version;
  private final long intervalMicros;
  private final long batchBytes;

  /** The time of the oldest catalog check that the stream has yet to pass, and its point. */
  private @Nullable Checked awaited;

  private long asOf;
  private long nextCheck;
  private long nextHeartbeat;

  private @Nullable String damage;

  /** The source's stream must stand at the checkpoint, and the catalog must have no problem. */
  LogCapture(
      Settings settings,
      LogSource source,
      CapturableTables catalog,
      Checkpoint from,
      StoredOffsets stored,
      StreamIndexes indexes,
      RecordQueue queue)
      throws SQLException {
    this.source = source;
    this.stored = stored;
    this.queue = queue;
    this.indexes = indexes;
    gracePeriod = new GracePeriod(settings);
    first = from.offset();
    version = settings.get(SourceSettings.SNAPSHOT_VERSION);
    intervalMicros = settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
    batchBytes = settings.get(SourceSettings.BUFFER_BYTES) / 16;
    start = source.now();
    emitter = new Emitter(settings, source.origin(), from, source::clockMicros, queue);
    snapshots = new Snapshots(settings, source, emitter, indexes, start);
    comparisons = new Comparisons(settings, snapshots, indexes);
    tables = new CapturedTables(settings, snapshots, comparisons, emitter, queue.meter());
    follow(catalog);
    measure();
    if (source.hasSkipped()) {
      tables.startAnew("the stored offset is older than one that was stored before it");
    }
  }

  @Override
  public boolean step() throws SQLException, InterruptedException {
    try {
      return work();
    } catch (MVStoreException failure) {
      throw indexes.explain(failure);
    }
  }

  private boolean work() throws SQLException, InterruptedException {
    stored
        .latest()
        .filter(checkpoint -> checkpoint.lineage() == sent().lineage())
        .ifPresent(checkpoint -> source.release(checkpoint.offset()));
    long now = source.clockMicros();
    if (now >= nextCheck || source.isCatalogStale()) {
      catalogChanged();
      measure();
    }
    if (snapshots.settle(stored)) {
      nextHeartbeat = Math.min(nextHeartbeat, now + SOON_MICROS);
    }
    if (!queue.hasRoom()) {
      return false;
    }
    int messages = readLog();
    if (awaited != null && awaited.point().isPassed()) {
      // A task's first is told at once, for those who wait for it to catch up.
      nextHeartbeat = asOf == 0 ? now : nextHeartbeat;
      asOf = awaited.micros();
      awaited = null;
    }
    // An idle source's heartbeat waits a moment for the latest check, or its news would be old.
    if (now >= nextHeartbeat + (awaited == null ? 0 : Math.min(SOON_MICROS, intervalMicros))) {
      emitter.heartbeat();
      nextHeartbeat = now + intervalMicros;
    }
    send();
    comparisons.start(stored, now);
    boolean snapshotted = snapshots.step();
    send();
    return messages > 0 || snapshotted;
  }

  @Override
  public boolean isGettingAnywhere() {
    return hasCaughtUp() || hasMoved();
  }

  boolean hasMoved() {
    return sent().offset().isAfter(first);
  }

  private int readLog() throws SQLException, InterruptedException {
    int messages = 0;
    try {
      while (messages < MESSAGES_PER_STEP
          && emitter.batchBytes() < batchBytes
          && source.poll(this)) {
        messages++;
      }
    } catch (LogDamaged damaged) {
      damage = damaged.getMessage();
      emitter.heartbeat();
      send();
      throw damaged;
    }
    return messages;
  }

  /** Why the log could not be read past {@link #sent}, if that is what ended this capture. */
  Optional<String> damage() {
    return Optional.ofNullable(damage);
  }

  private void send() {
    if (emitter.batchBytes() > 0) {
      emitter.send(present());
    }
  }

  private Checkpoint present() {
    // A new version is leave to start afresh, and stays so until the log has proved readable.
    String answered = hasCaughtUp() ? version : sent().version();
    return new Checkpoint(
        sent().lineage(),
        source.offset(),
        answered,
        tables.states(asOf),
        tables.rules(),
        indexes.id());
  }

  /** Where to resume if this capture fails: all before it is in the queue or beyond. */
  Checkpoint sent() {
    return emitter.checkpoint();
  }

  /** Whether the stream has passed all that earlier tasks can have emitted. */
  boolean hasCaughtUp() {
    return start.isPassed();
  }

  @Override
  public void changed(Change change, long logPosition, long ordinal) {
    CapturedTable table = tables.get(change.shape().table());
    if (tables.admits(table, change.shape())) {
      emitter.logged(table, change, logPosition, ordinal);
      snapshots.observe(table, change);
    }
  }

  @Override
  public void read(Change change) {
    CapturedTable table = tables.get(change.shape().table());
    emitter.read(table, change, source.offset());
    snapshots.observe(table, change);
  }

  @Override
  public void needsSnapshot(TableId table, String reason) {
    tables.snapshot(tables.get(table), reason);
  }

  @Override
  public void needsComparison(TableId table) {
    comparisons.request(tables.get(table));
  }

  @Override
  public void mayHaveChanged(TableId table) {
    tables.get(table).suspect(true);
  }

  /** Only a snapshot that is still to come can stand in for a change. */
  @Override
  public void cannotCarry(TableId id, String reason) {
    CapturedTable table = tables.get(id);
    if (!snapshots.isAhead(table)) {
      throw new ConnectException(
          "Cannot carry a change to %s: %s. Once that is put right, set %s to a new value, or snapshot.version for all tables: a snapshot then takes the place of these changes."
              .formatted(id, reason, Settings.overrideKey(SourceSettings.SNAPSHOT_VERSION, id)));
    }
    snapshots.restart(table);
  }

  @Override
  public void catalogChanged() throws SQLException {
    CapturableTables catalog = source.checkCatalog();
    gracePeriod.judge(catalog.problems(), source.clockMicros());
    follow(catalog);
  }

  /** Follows a check of the catalog, which finds the changes that the log leaves out. */
  private void measure() throws SQLException {
    queue.meter().holds(source.retainedLog());
    if (awaited == null) {
      awaited = new Checked(source.clockMicros(), source.present());
    }
  }

  private void follow(CapturableTables catalog) {
    tables.follow(catalog, source.clockMicros());
    OffsetFormat.checkSize(present());
    nextCheck = source.clockMicros() + intervalMicros;
  }
}
