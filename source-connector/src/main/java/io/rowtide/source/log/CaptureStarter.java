package io.rowtide.source.log;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.Catalog;
import io.rowtide.source.emit.Outbox;
import io.rowtide.source.offset.Checkpoint;
import io.rowtide.source.offset.LogOffset;
import io.rowtide.source.offset.StoredOffsets;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides where capture starts on each new connection: where it left off, afresh, or nowhere. */
final class CaptureStarter {
  private static final Logger log = LoggerFactory.getLogger(CaptureStarter.class);

  private final Settings settings;
  private final StoredOffsets stored;
  private final Outbox outbox;
  private @Nullable LogCapture previous;
  private @Nullable LogOffset previousStart;

  CaptureStarter(Settings settings, StoredOffsets stored, Outbox outbox) {
    this.settings = settings;
    this.stored = stored;
    this.outbox = outbox;
  }

  LogCapture start(LogSource source) throws SQLException, InterruptedException {
    Catalog catalog = source.checkCatalog();
    catalog.problems().throwIfAny();
    LogCapture capture = new LogCapture(settings, source, catalog, position(source), outbox);
    previous = capture;
    previousStart = capture.sent().offset();
    return capture;
  }

  private Checkpoint position(LogSource source) throws SQLException, InterruptedException {
    Optional<Checkpoint> known = previous == null ? stored.read() : Optional.of(previous.sent());
    if (known.isEmpty()) {
      return afresh(source, 0);
    }
    Checkpoint from = known.get();
    Optional<LogSource.Break> broken = stuck();
    if (broken.isEmpty()) {
      broken = source.resume(from.offset(), previous != null && previous.hasCaughtUp());
    }
    if (broken.isEmpty()) {
      return from;
    }
    // Another task may have stored a later offset and released the log up to it.
    Optional<Checkpoint> later = stored.read().filter(other -> isLater(other, from));
    if (later.isPresent() && source.resume(later.get().offset(), false).isEmpty()) {
      return later.get();
    }
    String reason = broken.get().reason();
    if (!broken.get().heals() && from.version().equals(version())) {
      throw new ConnectException(
          "Cannot resume the log: %s Changes may be missing. To start afresh from this database, which snapshots every table and makes the mirrors equal to it, change snapshot.version from '%s' to anything else."
              .formatted(reason, version()));
    }
    log.warn("Starting afresh, with a snapshot of every table: {}", reason);
    return afresh(source, from.lineage());
  }

  /** Damage is lasting once a connection has met it without getting anywhere. */
  private Optional<LogSource.Break> stuck() {
    return previous == null
            || previousStart == null
            || previous.sent().offset().isAfter(previousStart)
        ? Optional.empty()
        : previous.damage().map(reason -> new LogSource.Break(reason, false));
  }

  private static boolean isLater(Checkpoint one, Checkpoint other) {
    return one.lineage() != other.lineage()
        ? one.lineage() > other.lineage()
        : one.offset().isAfter(other.offset());
  }

  private Checkpoint afresh(LogSource source, long oldLineage)
      throws SQLException, InterruptedException {
    source.startAfresh();
    long lineage = Math.max(oldLineage + 1, source.clockMicros());
    return new Checkpoint(lineage, source.offset(), version(), List.of());
  }

  private String version() {
    return settings.get(SourceSettings.SNAPSHOT_VERSION);
  }
}
