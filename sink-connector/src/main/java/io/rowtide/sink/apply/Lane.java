package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;
import static io.rowtide.sink.settings.SinkSettings.GAP_WAIT;

import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.apply.admit.Batch.Hole;
import io.rowtide.sink.apply.admit.GapWatch;
import io.rowtide.sink.apply.admit.Misfit;
import io.rowtide.sink.apply.admit.Progress;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.intake.Event;
import io.rowtide.sink.intake.Source;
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

  /** A departure, and where it lay in Kafka. */
  record Notice(TableRemovalNotice departure, long offset) {}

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

  private @Nullable SourceInfo arrivedFrom;
  private @Nullable SourceInfo origin;
  private @Nullable Notice arrivedNotice;
  private @Nullable Notice notice;

  /** The lane has been given each of its records below this offset. */
  private long readTo;

  /** The entry's next offset, as last read or written. A ledger that is below it has gone back. */
  private long recorded;

  private long rewindTo = SETTLED;

  /** Whether the entry is to be written, even with no event. */
  private boolean entryIsDue;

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
  public void add(Event event, @Nullable SourceInfo from) {
    arrivedFrom = from;
    arrived.add(event);
    arrivedBytes += event.bytes();
  }

  /** So may this. Only a table's last departure counts, and only if no event follows it. */
  public void add(TableRemovalNotice departure, long offset) {
    arrivedNotice = new Notice(departure, offset);
  }

  public long arrivedBytes() {
    return arrivedBytes;
  }

  /** Lets the events that were added wait their turn. Until then nothing else counts them. */
  public void receive(long nowMs, long partitionReadTo) {
    if (stoppedAt == SETTLED) {
      readTo = partitionReadTo;
      origin = arrivedFrom;
      notice = arrivedNotice == null ? notice : arrivedNotice;
      waiting.addAll(arrived);
      bytes += arrivedBytes;
      OpenGap open = gap;
      if (open != null) {
        arrived.forEach(event -> open.watch().arrived(event.timestampMs(), nowMs));
      }
    }
    arrived.clear();
    arrivedNotice = null;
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
    return stoppedAt == SETTLED
        && rewindTo == SETTLED
        && (!waiting.isEmpty() || unreadable > 0 || notice != null || entryIsDue);
  }

  public boolean isStopped() {
    return stoppedAt != SETTLED;
  }

  public long recorded() {
    return recorded;
  }

  /**
   * Takes the ledger's word for where the lane stands, and asks for a rewind if that is earlier.
   */
  public void standAt(long nextOffset) {
    if (nextOffset < recorded) {
      rewindTo = Math.min(rewindTo, nextOffset);
    }
    recorded = nextOffset;
  }

  /** Where the partition must be read from again, or else {@link #SETTLED}. */
  public long rewindTo() {
    return rewindTo;
  }

  /** Has the ledger pass records that were no events, whose removal is then known to be no loss. */
  public void recordReading() {
    entryIsDue |= gap == null && readTo > recorded;
  }

  /** Opens a gap that no event shows, unless one is open or the user expects gaps. */
  public void suspect(long offset, Misfit misfit) {
    if (gap == null && !gapsAllowed && !isStopped()) {
      open(new Hole(offset, misfit));
    }
  }

  public boolean hasGap() {
    return gap != null;
  }

  public long firstUnsettled() {
    long first = Math.min(Math.min(stoppedAt, rewindTo), firstUnreadable);
    if (notice != null) {
      first = Math.min(first, notice.offset());
    }
    if (gap != null) {
      first = Math.min(first, gap.hole().offset());
    }
    return waiting.isEmpty() ? first : Math.min(first, waiting.element().offset());
  }

  /** Throws {@link Blocked} if nothing has come in time to close the gap. */
  public void checkGap(long nowMs, boolean taskIsBehind) {
    if (gap != null && !hasWork() && gap.watch().hasExpired(nowMs, taskIsBehind)) {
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
    stoppedAt = Math.min(firstUnsettled(), readTo);
    leftOut = oldest();
    meter.blocked();
    waiting.clear();
    bytes = 0;
    gap = null;
  }

  @Nullable SourceInfo origin() {
    return origin;
  }

  int unreadable() {
    return unreadable;
  }

  Batch admit(int limit, Progress progress) {
    return Batch.admit(waiting, limit, progress, gap == null ? null : gap.hole(), gapsAllowed);
  }

  /** Whether a batch has anything for the ledger. Most of reading ahead has not. */
  boolean isNews(Batch batch) {
    return !batch.admitted().isEmpty()
        || batch.duplicates() > 0
        || unreadable > 0
        || gap == null
        || entryIsDue;
  }

  /** How far the partition is settled once a batch is. */
  long readOffsetAfter(Batch batch) {
    long offset = batch.size() < waiting.size() ? 0 : readTo;
    Hole hole = batch.hole();
    if (hole != null) {
      offset = Math.min(offset, hole.offset());
    }
    return notice == null ? offset : Math.min(offset, notice.offset());
  }

  void requireEntry() {
    entryIsDue = true;
  }

  /** Opens a gap for a mirror that has lost its rows, if no event is there to show it. */
  void loseMirror() {
    if (gap == null && waiting.isEmpty()) {
      open(new Hole(readTo, Misfit.MIRROR_GONE));
    }
  }

  /** Makes a gap of an event that was admitted, and cannot be applied. */
  void reject(Event event, Misfit misfit) {
    leftOut = oldest();
    while (!waiting.isEmpty() && waiting.element().offset() <= event.offset()) {
      bytes -= waiting.remove().bytes();
    }
    if (gap == null || gap.hole().offset() > event.offset()) {
      open(new Hole(event.offset(), misfit));
    }
  }

  /** The departure whose turn it is, if any. */
  @Nullable Notice notice() {
    return waiting.isEmpty() ? notice : null;
  }

  /** Whether an event after a notice is waiting for a gap to close. */
  boolean hasGapAfter(Notice earlier) {
    return gap != null
        && gap.hole().misfit().isOfAnEvent()
        && gap.hole().offset() > earlier.offset();
  }

  public boolean allowsGaps() {
    return gapsAllowed;
  }

  /** Lets go of a departure that is not news. */
  void dropNotice() {
    notice = null;
    entryIsDue = true;
  }

  /** Lets go of a departure. With all events before it applied, it also closes any gap. */
  void settle(Notice settled, boolean complete) {
    dropNotice();
    if (complete) {
      gap = null;
    } else {
      long offset =
          gap == null ? settled.offset() : Math.min(settled.offset(), gap.hole().offset());
      open(new Hole(offset, Misfit.LAST_EVENTS_MISSING));
    }
  }

  @Nullable Status troubleOf(Batch batch) {
    Hole hole = batch.hole();
    return hole == null ? null : Status.gap(OpenGap.describe(hole, source));
  }

  /** Lets go of a batch whose outcome is committed. */
  void settle(Batch batch, long nextOffset) {
    recorded = nextOffset;
    entryIsDue = false;
    leftOut = batch.hole() == null ? null : oldest();
    for (int i = 0; i < batch.size(); i++) {
      bytes -= waiting.remove().bytes();
    }
    unreadable = 0;
    firstUnreadable = SETTLED;
    Hole closed = batch.closed();
    if (closed != null) {
      log.warn(
          "Later events have closed the gap in {}. It was at {}, because {}.",
          source.table(),
          source.at(closed.offset()),
          closed.misfit().cause());
    }
    Hole hole = batch.hole();
    if (hole == null) {
      gap = null;
    } else if (gap == null || !gap.hole().equals(hole)) {
      readAhead(hole);
    }
  }

  private void open(Hole hole) {
    readAhead(hole);
    entryIsDue = true;
  }

  private void readAhead(Hole hole) {
    log.warn("Reading ahead for a replay or snapshot. {}", OpenGap.describe(hole, source));
    gap = watch(hole);
  }

  private OpenGap watch(Hole hole) {
    return new OpenGap(hole, new GapWatch(settings.get(GAP_WAIT), System.currentTimeMillis()));
  }
}
