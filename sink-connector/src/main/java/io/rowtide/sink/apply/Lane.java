package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;
import static io.rowtide.sink.settings.SinkSettings.GAP_WAIT;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.admit.Batch;
import io.rowtide.sink.admit.Batch.Hole;
import io.rowtide.sink.admit.GapWatch;
import io.rowtide.sink.admit.Progress;
import io.rowtide.sink.decode.Event;
import io.rowtide.sink.decode.Source;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.ledger.Status;
import io.rowtide.sink.metrics.PartitionMeter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The events of one source that are not settled: waiting to be written, or left out after a gap or
 * a block. No offset from {@link #firstUnsettled} on may be committed.
 */
public final class Lane {
  /** The first unsettled offset when there is none. */
  public static final long SETTLED = Long.MAX_VALUE;

  private static final Logger log = LoggerFactory.getLogger(Lane.class);

  private final Source source;
  private final Settings settings;
  private final PartitionMeter meter;
  private final boolean gapsAllowed;
  private final Deque<Event> waiting = new ArrayDeque<>();
  private final List<Event> arrived = new ArrayList<>();
  private long arrivedBytes;
  private long bytes;
  private int unreadable;
  private long firstUnreadable = SETTLED;
  private @Nullable OpenGap gap;
  private long stoppedAt = SETTLED;

  /** The oldest event that a gap or a block has left out. */
  private PartitionMeter.@Nullable Waiting leftOut;

  public Lane(Source source, Settings settings, PartitionMeter meter) {
    this.meter = meter;
    this.source = source;
    this.settings = settings;
    gapsAllowed = settings.get(GAPS_ALLOWED, source.table());
  }

  public Source source() {
    return source;
  }

  public PartitionMeter meter() {
    return meter;
  }

  /** The oldest event that is not in the mirror, if there is one. */
  public PartitionMeter.@Nullable Waiting oldest() {
    Event first = waiting.peek();
    return leftOut != null || first == null
        ? leftOut
        : new PartitionMeter.Waiting(first.sourceTimeMs(), first.timestampMs());
  }

  /** This alone may be called while another thread drains the lane. */
  public void add(Event event) {
    arrived.add(event);
    arrivedBytes += event.bytes();
  }

  public long arrivedBytes() {
    return arrivedBytes;
  }

  /** Lets the events that were added wait their turn. Until then nothing else counts them. */
  public void receive(long nowMs) {
    if (stoppedAt == SETTLED) {
      waiting.addAll(arrived);
      bytes += arrivedBytes;
      OpenGap open = gap;
      if (open != null) {
        arrived.forEach(event -> open.watch().arrived(event.timestampMs(), nowMs));
      }
    }
    arrived.clear();
    arrivedBytes = 0;
  }

  /** Flags the table for records that went to the dead-letter queue without becoming events. */
  public void flag(int records, long firstOffset) {
    unreadable += records;
    firstUnreadable = Math.min(firstUnreadable, firstOffset);
  }

  public long bytes() {
    return bytes;
  }

  public boolean hasWork() {
    return stoppedAt == SETTLED && (!waiting.isEmpty() || unreadable > 0);
  }

  public boolean hasGap() {
    return gap != null;
  }

  public long firstUnsettled() {
    long first = Math.min(stoppedAt, firstUnreadable);
    if (gap != null) {
      first = Math.min(first, gap.hole().offset());
    }
    return waiting.isEmpty() ? first : Math.min(first, waiting.element().offset());
  }

  /** Throws {@link Blocked} if nothing has come in time to close the gap. */
  public void checkGap(long nowMs, boolean taskIsBehind) {
    if (gap != null && waiting.isEmpty() && gap.watch().hasExpired(nowMs, taskIsBehind)) {
      throw new Blocked(OpenGap.describe(gap.hole(), source));
    }
  }

  /** Begins the wait again, after a time in which the task did not read. */
  public void renewGap() {
    if (gap != null) {
      gap = watch(gap.hole());
    }
  }

  /** Takes no more events. A restarted task reads them again. */
  public void stop() {
    stoppedAt = firstUnsettled();
    leftOut = oldest();
    meter.blocked();
    waiting.clear();
    bytes = 0;
    gap = null;
  }

  int unreadable() {
    return unreadable;
  }

  Batch admit(int limit, Progress progress) {
    return Batch.admit(waiting, limit, progress, gap == null ? null : gap.hole(), gapsAllowed);
  }

  /** Whether a batch has anything for the ledger. Most of reading ahead has not. */
  boolean isNews(Batch batch) {
    return !batch.admitted().isEmpty() || batch.duplicates() > 0 || unreadable > 0 || gap == null;
  }

  @Nullable Status troubleOf(Batch batch) {
    Hole hole = batch.hole();
    return hole == null ? null : Status.gap(OpenGap.describe(hole, source));
  }

  /** Lets go of a batch whose outcome is committed. */
  void settle(Batch batch) {
    leftOut = batch.hole() == null ? null : oldest();
    for (int i = 0; i < batch.size(); i++) {
      bytes -= waiting.remove().bytes();
    }
    unreadable = 0;
    firstUnreadable = SETTLED;
    Hole closed = batch.closed();
    if (closed != null) {
      log.warn(
          "Later events have closed the gap in {}. The event at {} did not fit, because {}.",
          source.table(),
          source.at(closed.offset()),
          closed.misfit().cause());
    }
    Hole hole = batch.hole();
    if (hole == null) {
      gap = null;
    } else if (gap == null || !gap.hole().equals(hole)) {
      log.warn("Reading ahead for a replay or snapshot. {}", OpenGap.describe(hole, source));
      gap = watch(hole);
    }
  }

  private OpenGap watch(Hole hole) {
    return new OpenGap(hole, new GapWatch(settings.get(GAP_WAIT), System.currentTimeMillis()));
  }
}
