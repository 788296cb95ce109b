package io.rowtide.sink.apply.admit;

import java.time.Duration;

/**
 * Decides when reading ahead of a gap has failed. A task cannot ask where its topic ends, so it
 * takes for the end an event that was sent after the gap was seen, or silence.
 */
public final class GapTimeout {
  /** While other partitions have a backlog, this one may be silent for want of its turn. */
  private static final int PATIENCE_WHEN_BEHIND = 10;

  private static final long NOT_YET = Long.MAX_VALUE;

  private final long waitMs;
  private final long seenMs;
  private long lastArrivalMs;
  private long endReachedMs = NOT_YET;

  public GapTimeout(Duration wait, long nowMs) {
    waitMs = wait.toMillis();
    seenMs = nowMs;
    lastArrivalMs = nowMs;
  }

  public void arrived(long sentMs, long nowMs) {
    lastArrivalMs = nowMs;
    if (sentMs > seenMs && endReachedMs == NOT_YET) {
      endReachedMs = nowMs;
    }
  }

  public boolean hasExpired(long nowMs, boolean taskIsBehind) {
    return nowMs - endReachedMs > waitMs
        || nowMs - lastArrivalMs > (taskIsBehind ? PATIENCE_WHEN_BEHIND * waitMs : waitMs);
  }
}
