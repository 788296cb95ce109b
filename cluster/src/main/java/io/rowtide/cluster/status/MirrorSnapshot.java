package io.rowtide.cluster.status;

import io.rowtide.core.metrics.RowProgress;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.source.capture.offset.TableState;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How much of a snapshot is in its mirror. The total is the source's, and the rest the sink's,
 * since a sink can be far behind.
 *
 * @param total null if the source has no estimate, as for a view or a table that was never analysed
 * @param totalIsEstimate false once the source has read every row
 * @param rowsPerSecond null before the rows come, and while they stand still
 * @param secondsLeft null if there is no rate or no total, or the estimate has been passed
 */
public record MirrorSnapshot(
    long rows,
    @Nullable Long total,
    boolean totalIsEstimate,
    @Nullable Long rowsPerSecond,
    @Nullable Long secondsLeft) {

  /** Empty unless the mirror awaits a snapshot, or the rest of one. */
  public static Optional<MirrorSnapshot> of(MirroredTable mirror) {
    return mirror.ledgerProblem() != null
            || mirror.sink() == null
            || mirror.isOrphaned()
            || mirror.isHeld()
        ? Optional.empty()
        : of(mirror.offset(), mirror.ledger(), System.currentTimeMillis());
  }

  /** The stored offset can be a minute older than the ledger. */
  static Optional<MirrorSnapshot> of(
      @Nullable TableState offset, @Nullable LedgerSummary ledger, long nowMs) {
    SnapshotProgress source = offset == null ? SnapshotProgress.NONE : offset.progress();
    int sinkLead =
        Long.compare(
            ledger == null ? 0 : ledger.generation(), offset == null ? 0 : offset.generation());
    boolean isExact = offset != null && !source.underWay() && sinkLead <= 0;
    if (ledger != null && ledger.mark() == null && ledger.seq() > 0) {
      // With no chain, the ledger does not follow snapshots.
      return Optional.of(of(source.sent(), source.total(), false, nowMs))
          .filter(unused -> source.underWay());
    } else if (ledger != null && ledger.snapshotting() && sinkLead >= 0) {
      return Optional.of(of(ledger.snapshotRows(), source.total(), isExact, nowMs));
    }
    boolean isUnbegun = offset != null && (ledger == null ? 0 : ledger.seq()) < offset.generation();
    boolean isToCome = isUnbegun || (sinkLead <= 0 && source.underWay() && source.rows() == 0);
    return Optional.of(of(RowProgress.NONE, source.total(), isExact, nowMs))
        .filter(unused -> isToCome);
  }

  /** A source that is restarted sends some rows twice, so the sink can count past a true total. */
  private static MirrorSnapshot of(RowProgress progress, long total, boolean isExact, long nowMs) {
    double rate = progress.rowsPerSecond(nowMs);
    OptionalLong left = progress.secondsLeft(total, nowMs);
    return new MirrorSnapshot(
        isExact && total > 0 ? Math.min(total, progress.rows()) : progress.rows(),
        total == 0 ? null : total,
        !isExact || total == 0,
        rate == 0 ? null : Math.max(1, Math.round(rate)),
        left.isPresent() ? left.getAsLong() : null);
  }

  /** Such as "1,200 of about 5,000 rows (24%), 400 rows/s, about 10 s left". */
  public String words() {
    String count;
    if (total == null) {
      count = "%,d rows of an unknown total".formatted(rows);
    } else if (isPastEstimate()) {
      count = "%,d rows, past the estimate of %,d".formatted(rows, total);
    } else {
      count =
          "%,d of %s%,d rows (%d%%)"
              .formatted(rows, totalIsEstimate ? "about " : "", total, 100 * rows / total);
    }
    return count + pace(rowsPerSecond, secondsLeft, "about");
  }

  private boolean isPastEstimate() {
    return total != null && totalIsEstimate && rows >= total;
  }

  /** Several snapshots in one phrase. They share the rate, since they take turns. */
  public static String words(List<MirrorSnapshot> snapshots) {
    if (snapshots.size() == 1) {
      return snapshots.get(0).words();
    }
    long left = 0;
    long rate = 0;
    String bound = "about";
    for (MirrorSnapshot each : snapshots) {
      left += each.total == null ? 0 : Math.max(0, each.total - each.rows);
      rate += each.rowsPerSecond == null ? 0 : each.rowsPerSecond;
      bound = each.total == null || each.isPastEstimate() ? "at least" : bound;
    }
    return (left == 0
            ? "%,d tables of unknown size".formatted(snapshots.size())
            : "%s %,d rows to go in %,d tables".formatted(bound, left, snapshots.size()))
        + pace(
            rate == 0 ? null : rate,
            rate == 0 || left == 0 ? null : (left + rate - 1) / rate,
            bound);
  }

  private static String pace(@Nullable Long rate, @Nullable Long seconds, String bound) {
    return (rate == null ? "" : ", %,d rows/s".formatted(rate))
        + (seconds == null ? "" : ", %s %s left".formatted(bound, time(seconds)));
  }

  private static String time(long seconds) {
    long minutes = Math.round(seconds / 60.0);
    if (seconds < 90) {
      return seconds + " s";
    }
    return minutes < 90 ? minutes + " min" : "%d h %d min".formatted(minutes / 60, minutes % 60);
  }
}
