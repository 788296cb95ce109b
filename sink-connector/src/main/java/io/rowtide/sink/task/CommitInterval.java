package io.rowtide.sink.task;

import java.time.Duration;

/**
 * Spaces the commits of a store for which each one costs files. Changes wait for their turn in the
 * task's buffer, and so a full buffer is written sooner. So is the rest of a backlog or a snapshot,
 * once no more records come.
 */
final class CommitInterval {
  private static final long QUIET_MS = 250;

  private final long intervalMs;
  private long dueMs;
  private long arrivedMs;

  /** Until then, a burst of records is taken for more of a backlog that has only stalled. */
  private long backlogUntilMs;

  private boolean wasBehind;

  CommitInterval(Duration interval) {
    intervalMs = interval.toMillis();
  }

  void arrived(long nowMs, boolean behind) {
    arrivedMs = nowMs;
    wasBehind |= behind && nowMs < backlogUntilMs;
  }

  /** How much longer changes are to wait; zero if they are to be written now. */
  long delayMs(TaskBuffer buffer, long nowMs) {
    if (intervalMs == 0 || buffer.bytes() == 0) {
      return 0;
    }
    long atMs = wasBehind || buffer.hasSnapshot() ? Math.min(dueMs, arrivedMs + QUIET_MS) : dueMs;
    // The clock can be set back.
    return Math.min(intervalMs, Math.max(0, atMs - nowMs));
  }

  /** Whether more is likely to come at once, though the last poll has not shown it. */
  boolean isInBacklog(long nowMs) {
    return wasBehind && nowMs - arrivedMs < QUIET_MS;
  }

  void writing(long nowMs, boolean behind) {
    dueMs = nowMs + intervalMs;
    wasBehind = behind;
    backlogUntilMs = behind ? dueMs : backlogUntilMs;
  }
}
