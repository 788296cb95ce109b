package io.rowtide.source.capture.snapshot;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;

/**
 * Keeps a task's scans to {@code snapshot.max.rows.per.second}. It never sleeps: a read that is not
 * yet due is left for a later step of the loop, which goes on with changes meanwhile.
 */
public final class ReadThrottle {
  /** A limited scan reads this often, so that the source feels no bursts. */
  private static final int CHUNKS_PER_SECOND = 10;

  private static final long SECOND_MICROS = 1_000_000;

  /** The loop comes late to each read. So much of that delay is made up for, and no idle time. */
  private static final long SLACK_MICROS = SECOND_MICROS / CHUNKS_PER_SECOND;

  private final long rowsPerSecond;
  private long dueMicros;

  /** Zero sets no limit. */
  ReadThrottle(long rowsPerSecond) {
    this.rowsPerSecond = rowsPerSecond;
  }

  static ReadThrottle of(Settings settings) {
    return new ReadThrottle(settings.get(SourceSettings.MAX_ROWS_PER_SECOND));
  }

  /** The most rows of a scan's chunk, which would have up to so many with no limit. */
  public static int chunkRows(Settings settings, long mostRows) {
    long limit = settings.get(SourceSettings.MAX_ROWS_PER_SECOND);
    return (int)
        (limit == 0 ? mostRows : Math.min(mostRows, Math.max(1, limit / CHUNKS_PER_SECOND)));
  }

  boolean allowsRead(long nowMicros) {
    return rowsPerSecond == 0 || nowMicros >= dueMicros;
  }

  /** Counts the rows of a read that began at this time. */
  void count(int rows, long beganMicros) {
    if (rowsPerSecond > 0) {
      dueMicros =
          Math.max(dueMicros, beganMicros - SLACK_MICROS) + rows * SECOND_MICROS / rowsPerSecond;
    }
  }
}
