package io.rowtide.console.watch;

import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.ledger.ChangeCounts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a mirror has moved while the console has been watching. The ledger has only totals. */
public final class MirrorHistory {
  /**
   * A point of the chart.
   *
   * @param behindSeconds negative if it is not known
   */
  public record Sample(long timeMs, double rowsPerSecond, double behindSeconds) {}

  /** Events that were applied with no long pause between them. */
  public record Run(long beganMs, long endedMs, ChangeCounts counts) {}

  /** A line of the tail: events that were applied, or else a new state. */
  public record Activity(long timeMs, ChangeCounts counts, String state) {}

  private static final long SAMPLE_MS = 5000;
  private static final long RUN_PAUSE_MS = 4000;
  private static final long LONGEST_RUN_MS = 600_000;
  private static final int MOST_SAMPLES = 180;
  private static final int MOST_RUNS = 10;
  private static final int MOST_LINES = 40;

  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Deque<Run> runs = new ArrayDeque<>();
  private final Deque<Activity> tail = new ArrayDeque<>();

  private @Nullable ChangeCounts totals;
  private String state = "";
  private long sampledMs;
  private long rowsSinceSample;

  synchronized void see(MirroredTable mirror, long nowMs) {
    ChangeCounts now = mirror.counts();
    if (mirror.ledgerProblem() == null) {
      ChangeCounts added = totals == null ? ChangeCounts.NONE : now.minus(totals);
      totals = now;
      if (rows(added) + added.flagged() > 0) {
        count(added, nowMs);
      }
    }
    // A busy table is behind and current by turns, which is no news.
    boolean flows = mirror.state().compareTo(MirroredTable.State.BEHIND) >= 0;
    String word = flows ? "running" : mirror.state().word();
    if (!word.equals(state)) {
      state = word;
      keep(tail, new Activity(nowMs, ChangeCounts.NONE, word), MOST_LINES);
    }
    if (nowMs - sampledMs >= SAMPLE_MS) {
      double behind =
          mirror
              .currentAsOf()
              .map(time -> Math.max(0, nowMs - time.toEpochMilli()) / 1e3)
              .orElse(-1.0);
      double rowsPerSecond = rowsSinceSample * 1e3 / (nowMs - sampledMs);
      keep(samples, new Sample(nowMs, rowsPerSecond, behind), MOST_SAMPLES);
      sampledMs = nowMs;
      rowsSinceSample = 0;
    }
  }

  /** The newest first, as are the runs and the tail. */
  public synchronized List<Sample> samples() {
    return List.copyOf(samples);
  }

  public synchronized List<Run> runs() {
    return List.copyOf(runs);
  }

  public synchronized List<Activity> tail() {
    return List.copyOf(tail);
  }

  public synchronized Optional<Run> lastRun() {
    return Optional.ofNullable(runs.peekFirst());
  }

  private void count(ChangeCounts added, long nowMs) {
    rowsSinceSample += rows(added);
    keep(tail, new Activity(nowMs, added, ""), MOST_LINES);
    Run last = runs.peekFirst();
    if (last != null
        && nowMs - last.endedMs() < RUN_PAUSE_MS
        && nowMs - last.beganMs() < LONGEST_RUN_MS) {
      runs.removeFirst();
      runs.addFirst(new Run(last.beganMs(), nowMs, last.counts().plus(added)));
    } else {
      keep(runs, new Run(nowMs, nowMs, added), MOST_RUNS);
    }
  }

  private static long rows(ChangeCounts counts) {
    return counts.inserted() + counts.updated() + counts.deleted();
  }

  private static <T> void keep(Deque<T> newestFirst, T item, int most) {
    newestFirst.addFirst(item);
    if (newestFirst.size() > most) {
      newestFirst.removeLast();
    }
  }
}
