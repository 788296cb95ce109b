package io.rowtide.core.metrics;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How many rows of a snapshot have passed some point, and how fast lately. It is stored with those
 * rows, so it outlasts a restart.
 *
 * @param rate rows a second, over about the last half minute; zero until there have been two
 *     batches
 * @param atMs when the last batch passed
 */
public record RowProgress(long rows, float rate, long atMs) {
  public static final RowProgress NONE = new RowProgress(0, 0, 0);

  private static final double WINDOW_SECONDS = 30;

  /** After a longer wait there is no rate, and only this much of it counts once rows come again. */
  private static final long LONGEST_GAP_MS = 60_000;

  /** Reads what {@link #text} wrote, or throws {@link IllegalArgumentException}. */
  public static RowProgress parse(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return NONE;
    }
    String[] words = text.split("_", -1);
    if (words.length != 3) {
      throw new IllegalArgumentException("not a count of rows");
    }
    return new RowProgress(
        Long.parseLong(words[0]), Float.parseFloat(words[1]), Long.parseLong(words[2]));
  }

  public String text() {
    return equals(NONE) ? "" : rows + "_" + rate + "_" + atMs;
  }

  public RowProgress plus(long more, long nowMs) {
    if (more == 0) {
      return this;
    } else if (rows == 0) {
      return new RowProgress(more, 0, nowMs);
    }
    double gap = Math.min(LONGEST_GAP_MS, Math.max(1, nowMs - atMs)) / 1e3;
    double window = rate == 0 ? 0 : Math.min(WINDOW_SECONDS, rows / (double) rate);
    return new RowProgress(rows + more, (float) ((rate * window + more) / (window + gap)), nowMs);
  }

  /** Zero if the rows have stopped, or have not yet come for a second. */
  public double rowsPerSecond(long nowMs) {
    return rate > rows || nowMs - atMs > 2 * LONGEST_GAP_MS ? 0 : rate;
  }

  /** Empty with no rate, and once the total is reached, since that may have been an estimate. */
  public OptionalLong secondsLeft(long total, long nowMs) {
    double perSecond = rowsPerSecond(nowMs);
    return perSecond == 0 || rows >= total
        ? OptionalLong.empty()
        : OptionalLong.of((long) Math.ceil((total - rows) / perSecond));
  }
}
