package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.GAPS_ALLOWED;
import static io.rowtide.sink.settings.SinkSettings.GAP_WAIT;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.admit.Gap;
import io.rowtide.sink.apply.admit.GapTimeout;
import io.rowtide.sink.ledger.StreamPartition;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stream's open gap, if it has one. The sink reads ahead of it for a replay or a snapshot. */
public final class GapTracker {
  private static final Logger log = LoggerFactory.getLogger(GapTracker.class);

  private record Open(Gap gap, GapTimeout timeout) {}

  private final StreamPartition stream;
  private final boolean allowed;
  private final Duration wait;
  private @Nullable Open open;
  private boolean overdue;

  GapTracker(StreamPartition stream, Settings settings) {
    this.stream = stream;
    allowed = settings.get(GAPS_ALLOWED, stream.table());
    wait = settings.get(GAP_WAIT);
  }

  /** Whether the user expects events to be missing. */
  public boolean areAllowed() {
    return allowed;
  }

  public boolean isOpen() {
    return open != null;
  }

  /** Notes if nothing has come in time to close the gap. The reading ahead goes on regardless. */
  public void check(long nowMs, boolean taskIsBehind) {
    overdue |= open != null && open.timeout().hasExpired(nowMs, taskIsBehind);
  }

  /** Whether a gap is open, and a replay may yet close it before anyone need be told. */
  public boolean isInGrace() {
    return open != null && !overdue;
  }

  /** The gap, once it has been open for long enough that a person must be told. */
  public Optional<Fault> overdue() {
    return open != null && overdue ? Optional.of(open.gap().fault(stream)) : Optional.empty();
  }

  /** Begins the wait again, after a time in which the task did not read. */
  public void renew() {
    if (open != null) {
      await(open.gap());
    }
  }

  @Nullable Gap gap() {
    return open == null ? null : open.gap();
  }

  /** Where the gap is; past every offset if there is none. */
  long offset() {
    return open == null ? Long.MAX_VALUE : open.gap().offset();
  }

  /** Whether an event after an offset is waiting for the gap to close. */
  boolean holdsEventAfter(long offset) {
    return open != null && open.gap().cause().isOfAnEvent() && open.gap().offset() > offset;
  }

  void arrived(long newestSentMs, long nowMs) {
    if (open != null) {
      open.timeout().arrived(newestSentMs, nowMs);
    }
  }

  void open(Gap gap) {
    overdue &= gap.offset() == offset();
    log.warn("Reading ahead for a replay or snapshot. {}", gap.fault(stream).cause());
    await(gap);
  }

  void close() {
    open = null;
    overdue = false;
  }

  /** Takes on what a committed batch has found. */
  void follow(AdmittedBatch batch) {
    Gap closed = batch.closed();
    if (closed != null) {
      close();
      log.warn(
          "Later events have closed the gap in {}. It was at {}, because {}.",
          stream.table(),
          stream.at(closed.offset()),
          closed.cause().words());
    }
    Gap gap = batch.gap();
    if (gap == null) {
      close();
    } else if (!gap.equals(gap())) {
      open(gap);
    }
  }

  private void await(Gap gap) {
    open = new Open(gap, new GapTimeout(wait, System.currentTimeMillis()));
  }
}
