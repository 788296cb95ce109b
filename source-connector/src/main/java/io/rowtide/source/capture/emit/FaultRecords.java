package io.rowtide.source.capture.emit;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.source.capture.offset.RestoreLatch;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Makes the records that carry a task's {@link FaultOffset}. They pass by the queue, so that they
 * go out while capture cannot. For the task's thread.
 */
public final class FaultRecords {
  private final String prefix;
  private final Heartbeats heartbeats;
  private final String config;
  private final long intervalNanos;
  private List<Fault> sent = List.of();
  private long sentNanos;
  private long sentLatch;
  private boolean sentLatchNeeded;

  public FaultRecords(Settings settings) {
    prefix = settings.get(SourceSettings.TOPIC_PREFIX);
    heartbeats = new Heartbeats(settings);
    config = FaultOffset.digest(settings);
    intervalNanos = settings.get(SourceSettings.HEARTBEAT).toNanos();
    sentNanos = System.nanoTime() - intervalNanos;
  }

  /**
   * A record if the faults have changed, and at each heartbeat while there are any, or while
   * Connect has some stored, as from an earlier task. With no faults, it removes the offset.
   */
  public Optional<SourceRecord> next(List<Fault> faults, boolean anyStored) {
    boolean due =
        (anyStored || !faults.isEmpty()) && System.nanoTime() - sentNanos >= intervalNanos;
    if (!due && faults.equals(sent)) {
      return Optional.empty();
    }
    sent = faults;
    sentNanos = System.nanoTime();
    long nowMs = System.currentTimeMillis();
    return Optional.of(
        heartbeats.record(
            FaultOffset.partition(prefix),
            faults.isEmpty() ? null : new FaultOffset(config, nowMs, faults).write(),
            " faults",
            nowMs));
  }

  /** A record that stores the latch, or removes it, if this task has not sent that yet. */
  public Optional<SourceRecord> next(RestoreLatch latch) {
    long lineage = latch.lineage();
    boolean needed = latch.isNeeded();
    if (lineage == 0 || (lineage == sentLatch && needed == sentLatchNeeded)) {
      return Optional.empty();
    }
    sentLatch = lineage;
    sentLatchNeeded = needed;
    return Optional.of(
        heartbeats.record(
            RestoreLatch.partition(prefix),
            needed ? RestoreLatch.write(lineage) : null,
            " faults",
            System.currentTimeMillis()));
  }
}
