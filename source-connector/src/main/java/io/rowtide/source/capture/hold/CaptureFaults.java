package io.rowtide.source.capture.hold;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.capture.emit.FaultRecords;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's present faults: those of its tables, and any that holds them all up. */
public final class CaptureFaults implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(CaptureFaults.class);

  private final StoredOffsets stored;
  private final TableHolds holds;
  private final FaultRecords records;
  private final ProblemLocks locks;
  private final boolean pauses;
  private final Duration patience;
  private volatile @Nullable Fault ofAll;

  public CaptureFaults(
      Settings settings, StoredOffsets stored, TableHolds holds, KnownProblems problems) {
    this.stored = stored;
    this.holds = holds;
    records = new FaultRecords(settings);
    patience = settings.get(Retry.TIMEOUT);
    pauses = settings.get(BlockAction.SETTING) == BlockAction.PAUSE;
    locks = new ProblemLocks(settings.get(SourceSettings.TOPIC_PREFIX), problems, this::troubled);
  }

  /** Takes a fault that holds every table up, or throws it if the task is to fail for that. */
  public void block(Fault fault) {
    if (!pauses && fault.kind() != FaultKind.OUTAGE) {
      throw new ConnectException(fault.message() + "\nAfter that, restart the task.");
    } else if (!fault.equals(ofAll)) {
      log.warn("No table is captured until this is put right. {}", fault.message());
    }
    ofAll = fault;
  }

  /** Capture is getting somewhere again. */
  public void unblock() {
    if (ofAll != null) {
      ofAll = null;
      log.info("Capture goes on.");
    }
  }

  /** The record that has Connect store the restore latch, if one is due. For the task's thread. */
  public Optional<SourceRecord> nextLatchRecord() {
    return records.next(stored.restoreLatch());
  }

  /** The record that has Connect store the faults, if one is due. For the task's thread. */
  public Optional<SourceRecord> nextRecord(Waits waits) {
    Fault blocking = ofAll;
    if (blocking != null) {
      return records.next(
          Stream.concat(Stream.of(blocking), holds.shown().stream()).toList(), true);
    }
    // What an earlier task stored stands until this one has looked for itself.
    List<Fault> faults =
        Stream.concat(holds.shown().stream(), waits.faults(patience).stream()).toList();
    return records.next(faults, holds.isKnown() && stored.hasFaults());
  }

  private Optional<Set<TableId>> troubled() {
    Fault blocking = ofAll;
    Set<TableId> tables = holds.troubled();
    boolean any = blocking == null ? !tables.isEmpty() : blocking.kind() != FaultKind.OUTAGE;
    return any ? Optional.of(tables) : Optional.empty();
  }

  @Override
  public void close() {
    locks.close();
  }
}
