package io.rowtide.console.watch;

import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.ledger.ChangeCounts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a mirror has moved while a console has been watching. The ledger has only totals. */
public final class MirrorHistory {
  /** A point of the charts. A measure that is not known is negative. */
  public record Sample(long timeMs, double rowsPerSecond, double behindSeconds) {}

  /**
   * Events that were applied with no long pause between them.
   *
   * @param unwatched whether they came at some time in between, while the ledger was not being read
   */
  public record Run(long beganMs, long endedMs, ChangeCounts counts, boolean unwatched) {}

  /** A line of the tail: events that were applied, or else a new state. */
  public record Activity(long timeMs, ChangeCounts counts, String state) {}

  /** What the ledger had, when it could last be read. */
  public record LedgerReading(long timeMs, String mirror, ChangeCounts totals) {}

  /** As it is kept in the state folder. There is at most one reading. */
  record Stored(
      String id,
      long seenMs,
      String state,
      List<LedgerReading> reading,
      List<Sample> samples,
      List<Run> runs,
      List<Activity> tail) {}

  private static final long SAMPLE_MS = 5000;
  private static final long RUN_PAUSE_MS = 4000;
  private static final long LONGEST_RUN_MS = 600_000;

  /** Longer than a slow reading of the cluster. */
  private static final long UNWATCHED_MS = 30_000;

  private static final int MOST_SAMPLES = 180;
  private static final int MOST_RUNS = 10;
  private static final int MOST_LINES = 40;

  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Deque<Run> runs = new ArrayDeque<>();
  private final Deque<Activity> tail = new ArrayDeque<>();

  private @Nullable LedgerReading reading;
  private boolean isRestored;
  private String state = "";
  private long seenMs;
  private long sampledMs;
  private long rowsSinceSample;
  private long watchedMsSinceSample;

  MirrorHistory() {}

  MirrorHistory(Stored stored) {
    samples.addAll(stored.samples());
    runs.addAll(stored.runs());
    tail.addAll(stored.tail());
    reading = stored.reading().stream().findAny().orElse(null);
    state = stored.state();
    seenMs = stored.seenMs();
    isRestored = true;
  }

  synchronized Stored stored(String id) {
    return new Stored(
        id, seenMs, state, lastReading().stream().toList(), samples(), runs(), tail());
  }

  synchronized void see(MirroredTable mirror, long nowMs) {
    seenMs = nowMs;
    if (mirror.ledgerFailure() == null) {
      follow(new LedgerReading(nowMs, mirror.mirrorName(), mirror.counts()));
    }
    // A busy table is behind and current by turns, which is no news.
    boolean flows = mirror.state().compareTo(MirroredTable.State.BEHIND) >= 0;
    String word = flows ? "running" : mirror.state().word();
    if (!word.equals(state)) {
      state = word;
      keep(tail, new Activity(nowMs, ChangeCounts.NONE, word), MOST_LINES);
    }
    if (nowMs - sampledMs >= SAMPLE_MS) {
      sample(mirror, nowMs);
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

  public synchronized Optional<LedgerReading> lastReading() {
    return Optional.ofNullable(reading);
  }

  /** What came while nobody watched is a run of its own, and no part of any rate. */
  synchronized void follow(LedgerReading now) {
    LedgerReading before = reading;
    reading = now;
    if (before == null) {
      return;
    }
    boolean unwatched = isRestored || now.timeMs() - before.timeMs() > UNWATCHED_MS;
    isRestored = false;
    ChangeCounts added = now.totals().minus(before.totals());
    // Totals fall when a mirror is made anew, or its target is restored.
    boolean fell = added.inserted() < 0 || added.updated() < 0 || added.deleted() < 0;
    long rows = fell ? 0 : added.inserted() + added.updated() + added.deleted();
    if (!unwatched) {
      rowsSinceSample += rows;
      watchedMsSinceSample += now.timeMs() - before.timeMs();
    }
    if (!fell && rows + added.flagged() > 0) {
      count(new Run(unwatched ? before.timeMs() : now.timeMs(), now.timeMs(), added, unwatched));
    }
  }

  private void count(Run next) {
    keep(tail, new Activity(next.endedMs(), next.counts(), ""), MOST_LINES);
    Run last = runs.peekFirst();
    if (last != null
        && !last.unwatched()
        && !next.unwatched()
        && next.endedMs() - last.endedMs() < RUN_PAUSE_MS
        && next.endedMs() - last.beganMs() < LONGEST_RUN_MS) {
      runs.removeFirst();
      runs.addFirst(
          new Run(last.beganMs(), next.endedMs(), last.counts().plus(next.counts()), false));
    } else {
      keep(runs, next, MOST_RUNS);
    }
  }

  private void sample(MirroredTable mirror, long nowMs) {
    double behind =
        mirror
            .currentAsOf()
            .map(time -> Math.max(0, nowMs - time.toEpochMilli()) / 1e3)
            .orElse(-1.0);
    double rowsPerSecond =
        watchedMsSinceSample <= 0
            ? -1
            : Math.round(rowsSinceSample * 1e4 / watchedMsSinceSample) / 10.0;
    keep(samples, new Sample(nowMs, rowsPerSecond, behind), MOST_SAMPLES);
    sampledMs = nowMs;
    rowsSinceSample = 0;
    watchedMsSinceSample = 0;
  }

  private static <T> void keep(Deque<T> newestFirst, T item, int most) {
    newestFirst.addFirst(item);
    if (newestFirst.size() > most) {
      newestFirst.removeLast();
    }
  }
}
