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
  private boolean wasFull;

  CommitInterval(Duration interval) {
    intervalMs = interval.toMillis();
  }

  void arrived(long nowMs) {
    arrivedMs = nowMs;
  }

  /** How much longer changes are to wait; zero if they are to be written now. */
  long delayMs(long nowMs, boolean ofSnapshot) {
    long atMs = wasFull || ofSnapshot ? Math.min(dueMs, arrivedMs + QUIET_MS) : dueMs;
    // The clock can be set back.
    return Math.min(intervalMs, Math.max(0, atMs - nowMs));
  }

  void writing(long nowMs, boolean full) {
    dueMs = nowMs + intervalMs;
    wasFull = full;
  }
}
