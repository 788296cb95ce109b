package io.rowtide.source.capture.offset;

import io.rowtide.core.metrics.RowProgress;

/**
 * How far a table's latest snapshot has come. Capture never depends on it. Of a whole one, only the
 * count is kept, which is the total for a sink that is behind.
 *
 * @param underWay whether it is yet to end. A full refresh has no cursor to say so.
 * @param total an estimate while it is under way, or zero if there is none; afterwards the count
 * @param sent the rows that Kafka has, while it is under way
 */
public record SnapshotProgress(boolean underWay, long total, RowProgress sent) {
  public static final SnapshotProgress NONE = new SnapshotProgress(false, 0, RowProgress.NONE);

  static SnapshotProgress parse(String text) {
    if (text.isEmpty()) {
      return NONE;
    }
    String[] words = text.split("-", 2);
    return new SnapshotProgress(
        words.length > 1,
        Long.parseLong(words[0]),
        RowProgress.parse(words.length > 1 ? words[1] : null));
  }

  String text() {
    return underWay ? total + "-" + sent.text() : total == 0 ? "" : Long.toString(total);
  }

  /** Until the catalog has a better one, the last total is the estimate. */
  public SnapshotProgress restarted() {
    return new SnapshotProgress(true, total, RowProgress.NONE);
  }

  public SnapshotProgress estimated(long rows) {
    return underWay ? new SnapshotProgress(true, rows, sent) : this;
  }

  public SnapshotProgress plus(long rows, long nowMs) {
    return new SnapshotProgress(true, total, sent.plus(rows, nowMs));
  }

  public SnapshotProgress finished() {
    return new SnapshotProgress(false, rows(), RowProgress.NONE);
  }

  /** The rows that Kafka has. */
  public long rows() {
    return underWay ? sent.rows() : total;
  }
}
