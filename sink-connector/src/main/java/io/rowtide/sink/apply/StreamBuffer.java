package io.rowtide.sink.apply;

import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.admit.Gap;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.intake.EventBatch;
import io.rowtide.sink.intake.EventQueue;
import io.rowtide.sink.intake.RecordDecoder;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.sink.metrics.PartitionMetrics;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The events of one stream's partition that are not settled: waiting to be written, or left out
 * after a gap or a block. No offset from {@link #firstUnsettled} on may be committed to Kafka.
 */
public final class StreamBuffer {
  /** The first unsettled offset when there is none. */
  public static final long SETTLED = Long.MAX_VALUE;

  /** The notice that the table has left the source, and where it lay in Kafka. */
  record Notice(TableRemovalNotice departure, long offset) {}

  private final StreamPartition stream;
  private final PartitionMetrics metrics;
  private final GapTracker gaps;
  private final WaitingEvents events = new WaitingEvents();
  private final EventQueue waiting = events.queue();

  // What has arrived while another thread may be draining the rest.
  private final EventQueue arrived = new EventQueue();
  private @Nullable SourceInfo arrivedFrom;
  private @Nullable Notice arrivedNotice;

  private int unreadable;
  private long firstUnreadable = SETTLED;

  private @Nullable SourceInfo origin;
  private @Nullable Notice notice;

  /** The entry's next offset, as last read or written. A ledger that is below it has gone back. */
  private long recorded;

  /** The same for its {@code _seq}, which also moves within a batch's record. */
  private long recordedSeq;

  private long rewindTo = SETTLED;

  /** Whether the entry is to be written, even with no event. */
  private boolean entryIsDue;

  /** The oldest event that a gap or a block has left out. */
  private PartitionMetrics.@Nullable Waiting leftOut;

  public StreamBuffer(StreamPartition stream, Settings settings, PartitionMetrics metrics) {
    this.metrics = metrics;
    this.stream = stream;
    gaps = new GapTracker(stream, settings);
  }

  public StreamPartition stream() {
    return stream;
  }

  public PartitionMetrics metrics() {
    return metrics;
  }

  public GapTracker gaps() {
    return gaps;
  }

  /** The oldest event that is not in the mirror, if there is one. */
  public PartitionMetrics.@Nullable Waiting oldest() {
    return leftOut != null || waiting.isEmpty()
        ? leftOut
        : new PartitionMetrics.Waiting(
            waiting.head().sourceTimeMs(0), waiting.head().timestampMs(0));
  }

  /** Adds the changes that a decoder has just read. Another thread may be draining meanwhile. */
  public void add(List<Change> changes, SinkRecord record, RecordDecoder decoder) {
    arrivedFrom = decoder.origin();
    decoder.enqueue(changes, record, arrived);
  }

  /** The same for a notice. Only a table's last one counts, and only if no event follows it. */
  public void add(TableRemovalNotice departure, long offset) {
    arrivedNotice = new Notice(departure, offset);
  }

  public long arrivedBytes() {
    return arrived.bytes();
  }

  /** Lets the events that were added wait their turn. Until then nothing else counts them. */
  public void receive(long nowMs, long partitionReadTo) {
    events.add(arrived, partitionReadTo);
    if (!events.isTrimmed()) {
      origin = arrivedFrom;
      notice = arrivedNotice == null ? notice : arrivedNotice;
    }
    if (!arrived.isEmpty()) {
      gaps.arrived(arrived.newestMs(), nowMs);
    }
    arrived.clear();
    arrivedNotice = null;
  }

  /** Flags the table for records that went to the dead-letter queue without becoming events. */
  public void flag(int records, long firstOffset) {
    unreadable += records;
    firstUnreadable = Math.min(firstUnreadable, firstOffset);
  }

  public long bytes() {
    return isBlocked() ? 0 : waiting.bytes();
  }

  public boolean hasWork() {
    return !isBlocked()
        && rewindTo == SETTLED
        && (!waiting.isEmpty() || unreadable > 0 || notice() != null || entryIsDue);
  }

  public boolean hasSnapshot() {
    return !isBlocked() && waiting.hasSnapshot();
  }

  public boolean isBlocked() {
    return events.block() != null;
  }

  /** What blocks the stream, if anything does. */
  public Optional<Fault> fault() {
    return Optional.ofNullable(events.block()).map(StreamBlock::fault);
  }

  /** Whether a block has left it with no use for the partition's next records. */
  public boolean isFull() {
    StreamBlock block = events.block();
    return block != null && events.isTrimmed() && block.skippable() == null;
  }

  public long recorded() {
    return recorded;
  }

  /**
   * Takes the ledger's word for where the stream stands, and asks for a rewind if it is earlier.
   */
  public void standAt(LedgerEntry entry) {
    if (entry.progress().seq() < recordedSeq) {
      rewindTo = Math.min(rewindTo, entry.nextOffset());
    }
    standAt(entry.nextOffset());
    recordedSeq = entry.progress().seq();
  }

  /** The same, where only the offset is known. */
  public void standAt(long nextOffset) {
    if (nextOffset < recorded) {
      rewindTo = Math.min(rewindTo, nextOffset);
    }
    recorded = nextOffset;
  }

  /** Whether the ledger has had anything of the stream. */
  public boolean isRecorded() {
    return recorded > 0 || recordedSeq > 0;
  }

  /** Where the partition must be read from again, or else {@link #SETTLED}. */
  public long rewindTo() {
    return events.isTrimmed() && !isBlocked() ? Math.min(rewindTo, events.readTo()) : rewindTo;
  }

  /** Has the ledger pass records that were no events, whose removal is then known to be no loss. */
  public void recordReading() {
    entryIsDue |= !gaps.isOpen() && events.readTo() > recorded;
  }

  /**
   * Opens a gap that no event shows, unless one is open, expected, or to be met on reading again.
   */
  public void suspect(long offset, GapCause cause) {
    if (!gaps.isOpen() && !gaps.areAllowed() && !events.isTrimmed()) {
      open(offset, cause);
    }
  }

  public long firstUnsettled() {
    long trimmedAt = events.isTrimmed() ? events.readTo() : SETTLED;
    long first = Math.min(Math.min(trimmedAt, rewindTo), Math.min(firstUnreadable, gaps.offset()));
    if (notice != null) {
      first = Math.min(first, notice.offset());
    }
    return waiting.isEmpty() ? first : Math.min(first, waiting.head().offset(0));
  }

  WaitingEvents events() {
    return events;
  }

  @Nullable SourceInfo origin() {
    return origin;
  }

  int unreadable() {
    return unreadable;
  }

  AdmittedBatch admit(int limit, StreamProgress progress) {
    return AdmittedBatch.admit(waiting, limit, progress, gaps.gap(), gaps.areAllowed());
  }

  /** Whether a batch has anything for the ledger. Most of reading ahead of a gap has not. */
  boolean isNews(AdmittedBatch batch) {
    return batch.size() > 0
        || batch.duplicates() > 0
        || unreadable > 0
        || !gaps.isOpen()
        || entryIsDue;
  }

  /** How far the partition is settled once a batch is. */
  long readOffsetAfter(AdmittedBatch batch) {
    long offset = batch.judged() < waiting.size() ? 0 : events.readTo();
    Gap gap = batch.gap();
    if (gap != null) {
      offset = Math.min(offset, gap.offset());
    }
    return notice == null ? offset : Math.min(offset, notice.offset());
  }

  void requireEntry() {
    entryIsDue = true;
  }

  /** Opens a gap for a mirror that has lost its rows, if no event is there to show it. */
  void loseMirror() {
    if (!gaps.isOpen() && waiting.isEmpty()) {
      open(events.readTo(), GapCause.MIRROR_GONE);
    }
  }

  /** Makes a gap of the first event that was admitted, which cannot be applied. */
  void reject(EventBatch admitted, GapCause cause) {
    leftOut = oldest();
    long offset = admitted.offset(0);
    waiting.dropBefore(admitted.change(0));
    waiting.drop(1);
    if (gaps.offset() > offset) {
      open(offset, cause);
    }
  }

  /** The notice whose turn it is, if any. */
  @Nullable Notice notice() {
    return waiting.isEmpty() && !events.isTrimmed() ? notice : null;
  }

  /** Lets go of a notice that is not news. */
  void dropNotice() {
    notice = null;
    entryIsDue = true;
  }

  /** Lets go of a notice. With all events before it applied, it also closes any gap. */
  void settle(Notice settled, boolean complete) {
    dropNotice();
    if (complete) {
      gaps.close();
    } else {
      open(Math.min(settled.offset(), gaps.offset()), GapCause.LAST_EVENTS_MISSING);
    }
  }

  /** Lets go of a batch whose outcome is committed. */
  void settle(AdmittedBatch batch, LedgerEntry entry) {
    recorded = entry.nextOffset();
    recordedSeq = entry.progress().seq();
    entryIsDue = false;
    leftOut = batch.gap() == null ? null : oldest();
    waiting.drop(batch.judged());
    unreadable = 0;
    firstUnreadable = SETTLED;
    gaps.follow(batch);
  }

  private void open(long offset, GapCause cause) {
    gaps.open(new Gap(offset, cause));
    entryIsDue = true;
  }
}
