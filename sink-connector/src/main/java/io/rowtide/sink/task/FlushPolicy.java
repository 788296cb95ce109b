package io.rowtide.sink.task;

import io.rowtide.core.change.Change;

/**
 * Decides whether to write now or gather more. A task cannot ask for its lag, so it judges by each
 * poll: a full one, or a sizeable one of old records, has more behind it.
 */
final class FlushPolicy {
  /** How long the poll after a gathered one may wait for records. */
  static final long LINGER_MS = 10;

  /** The consumer's default for {@code max.poll.records}. */
  private static final int FULL_POLL = 500;

  private static final int SIZEABLE_POLL = 50;
  private static final int CHANGE_BYTES = 8 << 10;
  private static final long OLD_MS = 100;
  private static final long LONGEST_GATHERING_MS = 1000;

  private boolean gathering;
  private long gatheringSinceMs;

  /** A poll is full by its bytes too, so a large change counts as several. */
  static int weightOf(Change change) {
    return 1 + (int) (change.bytes() / CHANGE_BYTES);
  }

  static boolean isBehind(int records, long newestAgeMs) {
    return records >= FULL_POLL || (records >= SIZEABLE_POLL && newestAgeMs > OLD_MS);
  }

  boolean gathers(boolean wanted, long nowMs) {
    if (!gathering) {
      gatheringSinceMs = nowMs;
    }
    gathering = wanted && nowMs - gatheringSinceMs < LONGEST_GATHERING_MS;
    return gathering;
  }
}
