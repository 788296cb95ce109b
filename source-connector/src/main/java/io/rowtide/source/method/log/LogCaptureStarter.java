package io.rowtide.source.method.log;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.hold.TableHolds;
import io.rowtide.source.capture.index.LogCaptureIndexes;
import io.rowtide.source.capture.loop.CaptureLoop;
import io.rowtide.source.capture.loop.CaptureStarter;
import io.rowtide.source.capture.loop.CapturedTables;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides where capture starts on each new connection: where it left off, afresh, or nowhere. */
public final class LogCaptureStarter implements CaptureStarter<LogSource> {

  private final Settings settings;
  private final StoredOffsets stored;
  private final RecordQueue queue;
  private final TableHolds holds;
  private @Nullable LogCapture previous;
  private @Nullable LogCaptureIndexes indexes;

  public LogCaptureStarter(Settings settings, StoredOffsets stored, RecordQueue queue) {
    this.settings = settings;
    this.stored = stored;
    this.queue = queue;
    holds = new TableHolds(settings);
  }

  @Override
  public TableHolds holds() {
    return holds;
  }

  @Override
  public CaptureLoop<?> start(LogSource source) throws SQLException, InterruptedException {
    source.checkDatabase(this::lastCheckpoint);
    CapturableTables catalog = source.checkCatalog();
    holds.requireHoldable(catalog.problems());
    Checkpoint from = chooseStart(source);
    if (indexes != null && (previous == null || !from.equals(previous.sent()))) {
      indexes.abandon();
      indexes = null;
    }
    indexes = indexes == null ? new LogCaptureIndexes(settings, from) : indexes;
    LogPoint start = source.now();
    CapturedTables tables =
        new CapturedTables(settings, source.origin(), from, source::clockMicros, queue, holds);
    LogCapture capture = new LogCapture(settings, source, stored, indexes, queue, tables, start);
    capture.begin(catalog);
    previous = capture;

    return capture;
  }

  private Optional<Checkpoint> lastCheckpoint() {
    return previous == null ? stored.read() : Optional.of(previous.sent());
  }

  @Override
  public void finish(boolean orderly) {
    if (indexes != null && previous != null && orderly) {
      indexes.close(previous.sent());
    } else if (indexes != null) {
      indexes.abandon();
    }
  }

  private Checkpoint chooseStart(LogSource source) throws SQLException, InterruptedException {
    Optional<Checkpoint> known = lastCheckpoint();
    if (known.isEmpty()) {
      return afresh(source, new Checkpoint(0, new LogOffset("", 0, 0), "", List.of()), false);
    }
    Checkpoint from = known.get();
    Optional<ResumeFailure> failure =
        resume(source, from, previous != null && previous.hasCaughtUp()).or(this::lastingDamage);
    if (failure.isEmpty() && !source.hasSkipped()) {
      return from;
    }
    // Another task may have stored a later offset and released the log up to it.
    Optional<Checkpoint> later = stored.read().filter(other -> isLater(other, from));
    if (later.isPresent()) {
      Optional<ResumeFailure> laterFailure = resume(source, later.get(), false);
      if (laterFailure.isEmpty()) {
        return later.get();
      }
      latchIfRestored(laterFailure.get(), later.get());
      failure = failure.or(() -> laterFailure);
    }
    if (failure.isEmpty()) {
      return from;
    }
    latchIfRestored(failure.get(), from);
    failure.get().requireFreshStartAllowed(from, version());
    return afresh(source, from, failure.get().hasHistory());
  }

  private Optional<ResumeFailure> resume(LogSource source, Checkpoint from, boolean isFrontier)
      throws SQLException, InterruptedException {
    return stored.restoreLatch().forbids(from)
        ? Optional.of(ResumeFailure.RESTORED)
        : source.resume(from.offset(), isFrontier);
  }

  private void latchIfRestored(ResumeFailure failure, Checkpoint checkpoint) {
    if (failure.equals(ResumeFailure.RESTORED)) {
      stored.restoreLatch().set(checkpoint);
    }
  }

  /** Damage is lasting once a connection has met it without getting anywhere. */
  private Optional<ResumeFailure> lastingDamage() {
    return previous == null || previous.hasMoved()
        ? Optional.empty()
        : previous.damage().map(reason -> ResumeFailure.ofLog(reason, true));
  }

  private static boolean isLater(Checkpoint one, Checkpoint other) {
    return one.lineage() != other.lineage()
        ? one.lineage() > other.lineage()
        : one.offset().isAfter(other.offset());
  }

  private Checkpoint afresh(LogSource source, Checkpoint old, boolean hasHistory)
      throws SQLException, InterruptedException {
    source.startAfresh();
    long last = Math.max(old.lineage(), stored.restoreLatch().lineage());
    long lineage = Math.max(last + 1, source.clockMicros());
    List<TableState> tables = old.tablesAfresh(hasHistory);
    return new Checkpoint(lineage, source.offset(), version(), tables, old.rules(), "");
  }

  private String version() {
    return settings.get(SourceSettings.SNAPSHOT_VERSION);
  }
}
