package io.rowtide.source.capture.hold;

import io.rowtide.core.fault.Fault;
import java.time.Duration;
import java.util.Optional;

/**
 * A table whose fault shows only when its rows or changes are read. No check of the catalog can say
 * that the cause is gone, so a snapshot is tried, and after each failure the wait doubles.
 */
final class HoldBackoff {
  private static final long NEVER = Long.MAX_VALUE;
  private static final int MOST_DOUBLINGS = 6;
  private static final long LONGEST_WAIT_MICROS = Duration.ofMinutes(15).toSeconds() * 1_000_000;

  /** A fault that comes back within so many heartbeats has recurred. */
  private static final int REMEMBERED_INTERVALS = 360;

  private final long intervalMicros;
  private Fault fault;
  private int failures;
  private long shownFrom = NEVER;
  private long retryAt;
  private long triedAt = NEVER;
  private long mendedAt = NEVER;

  HoldBackoff(Fault fault, long intervalMicros) {
    this.fault = fault;
    this.intervalMicros = intervalMicros;
  }

  /** Counts a first failure, for which a snapshot has been called at once. */
  void retryAtOnce(long now) {
    failures++;
    triedAt = now;
  }

  /**
   * A snapshot that failed late is not tried again before it has rested for as long as it ran. A
   * fault that had been mended has recurred, and is shown with no grace.
   */
  void fail(Fault latest, long now, long graceEnds) {
    long wasted = mendedAt == NEVER ? Math.max(0, now - triedAt) : 0;
    long doubled = intervalMicros << Math.min(failures, MOST_DOUBLINGS);
    fault = latest;
    failures++;
    shownFrom = isMended() ? now : Math.min(shownFrom, graceEnds);
    retryAt = now + Math.min(LONGEST_WAIT_MICROS, Math.max(wasted, doubled));
    triedAt = NEVER;
    mendedAt = NEVER;
  }

  boolean isWaiting(long now) {
    return now < retryAt;
  }

  /** Takes the table at each check of the catalog at which it is captured. */
  void follow(long currentAsOf, long now) {
    triedAt = Math.min(triedAt, now);
    if (currentAsOf >= triedAt) {
      mendedAt = Math.min(mendedAt, now);
    }
  }

  /** Whether the stream may still be among the changes from before the last try. */
  boolean isInBacklog(long readUpTo) {
    return readUpTo <= triedAt;
  }

  boolean isMended() {
    return mendedAt != NEVER;
  }

  boolean isForgotten(long now) {
    return isMended() && now - mendedAt > REMEMBERED_INTERVALS * intervalMicros;
  }

  Optional<Fault> shown(long now) {
    return now >= shownFrom && !isMended() ? Optional.of(fault) : Optional.empty();
  }
}
