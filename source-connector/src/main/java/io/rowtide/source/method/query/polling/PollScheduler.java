package io.rowtide.source.method.query.polling;

import static io.rowtide.source.method.query.QuerySettings.BACKFILL_RANGE;
import static io.rowtide.source.method.query.QuerySettings.POLL_INTERVAL;
import static io.rowtide.source.method.query.QuerySettings.SCHEDULE;
import static io.rowtide.source.method.query.QuerySettings.TIME_ZONE;
import static io.rowtide.source.settings.SourceSettings.RUN_REQUEST;

import io.rowtide.core.Digest;
import io.rowtide.source.capture.offset.PollingState;
import io.rowtide.source.method.query.QuerySettings.Mode;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.method.query.plan.Schedule;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/** Decides when a table is polled, read whole or backfilled. Times are the database's. */
final class PollScheduler {
  static final long BACKFILLED = Long.MAX_VALUE;

  private static final Duration DEFAULT_POLL = Duration.ofSeconds(5);
  private static final long NOT_LOADED = 0;
  private static final long OUTDATED = 1;

  private final Mode mode;
  private final Schedule schedule;
  private final ZoneId zone;
  private final Duration pollInterval;
  private final Duration compareInterval;
  private final String request;
  private final String backfill;
  private String answered;
  private long ranAt;
  private long nextSetTime;
  private long comparedAt;
  private boolean due;

  /** Whether the scan that is due may be one that someone has asked for, and waits for. */
  private boolean owed;

  private long backfilledTo;
  private long nextThoroughPoll;
  private long scanMicros;
  private long readAt;

  PollScheduler(PollingPlan plan, PollingState stored) {
    mode = plan.mode();
    schedule = plan.get(SCHEDULE);
    zone = plan.get(TIME_ZONE);
    Duration poll = plan.get(POLL_INTERVAL);
    Duration compare = plan.get(SourceSettings.COMPARE_INTERVAL);
    pollInterval = poll.isZero() ? DEFAULT_POLL : poll;
    boolean runsAtPolls = mode != Mode.INCREMENTAL && !poll.isZero();
    compareInterval =
        runsAtPolls
                && (compare.isZero() || mode == Mode.FULL_REFRESH || poll.compareTo(compare) < 0)
            ? poll
            : compare;
    request = plan.get(RUN_REQUEST);
    backfill =
        plan.get(BACKFILL_RANGE)
            .filter(range -> mode == Mode.INCREMENTAL)
            .map(range -> Digest.base64(8, range.first(), range.last()))
            .orElse("");
    backfilledTo = backfill.equals(stored.backfill()) ? stored.backfilledTo() : Long.MIN_VALUE;
    answered = stored.request();
    comparedAt = stored.comparedAt();
    due = stored.due();
    owed = due;
    ran(stored.ranAt());
  }

  /** The state of a table that has had no run. A cron schedule counts from now. */
  static PollingState unloaded(long now) {
    return new PollingState(
        Watermark.BOTTOM, now, NOT_LOADED, false, "", "", 0, List.of(), List.of());
  }

  /** Goes back to before the first load. What was asked for and done is not done again. */
  void unload(long now) {
    comparedAt = NOT_LOADED;
    ran(now);
  }

  PollingState state(long watermark, List<String> identity, List<String> columns) {
    return new PollingState(
        watermark, ranAt, comparedAt, due, answered, backfill, backfilledTo, identity, columns);
  }

  boolean isLoaded() {
    return comparedAt != NOT_LOADED;
  }

  /** When the present run was called for. A range such as "yesterday" counts from then. */
  long runTime() {
    return ranAt;
  }

  boolean isPollDue(long now) {
    return mode == Mode.INCREMENTAL
        && isLoaded()
        && (schedule.isInterval()
            ? now - ranAt >= pollInterval.toMillis() * 1000
            : now >= nextSetTime);
  }

  boolean isThoroughPollDue(long now) {
    return !schedule.isInterval() || now >= nextThoroughPoll;
  }

  void restFromThoroughPolls(long now, long rereadMicros) {
    nextThoroughPoll = now + SourceSettings.SCAN_SHARE * rereadMicros;
  }

  /** Takes a finished poll, and the time before which it has left no commit unread. */
  void polled(long began, long currentAsOf) {
    readAt = Math.max(readAt, currentAsOf);
    ran(began);
  }

  /**
   * Whether to read the table whole now. Once that is called for, it stays so until it is done.
   *
   * @param allScansMicros how long reading all the connector's tables takes
   */
  boolean callsForScan(long now, long allScansMicros) {
    if (due) {
      return true;
    }
    boolean stale =
        now - comparedAt >= SourceSettings.compareMicros(compareInterval, allScansMicros);
    owed = isRequested();
    due =
        owed
            || (schedule.isInterval()
                ? stale
                : now >= nextSetTime && (stale || mode != Mode.INCREMENTAL));
    if (due) {
      answered = request;
      if (mode != Mode.INCREMENTAL) {
        ran(now);
      }
    }
    return due;
  }

  /** Calls for a scan under any schedule. */
  void demandScan() {
    owed = true;
    due = true;
  }

  /** Calls for a scan at the next time that the schedule allows. */
  void outdate() {
    comparedAt = Math.min(comparedAt, OUTDATED);
  }

  /** A scan that was resumed has rows from before this task began it. */
  void scanned(long began, long now, long oldestRead) {
    owed = false;
    if (!isLoaded() && mode == Mode.INCREMENTAL && schedule.isInterval()) {
      // A first load is a poll too, so the next is an interval away.
      ran(now);
    }
    due = false;
    comparedAt = began;
    readAt = Math.max(readAt, oldestRead);
    scanMicros = now - began;
  }

  private boolean isRequested() {
    return !request.isEmpty() && !request.equals(answered);
  }

  boolean hasRun() {
    return readAt != 0;
  }

  /** When this task's last finished reading began; zero while one that was called for is owed. */
  long asOf() {
    return owed || isRequested() || callsForBackfill() ? 0 : readAt;
  }

  /** The time between two runs. */
  double intervalSeconds(long allScansMicros) {
    if (!schedule.isInterval()) {
      return nextSetTime == Schedule.NEVER ? Double.POSITIVE_INFINITY : (nextSetTime - ranAt) / 1e6;
    }
    return mode == Mode.INCREMENTAL
        ? pollInterval.toMillis() / 1e3
        : SourceSettings.compareMicros(compareInterval, allScansMicros) / 1e6;
  }

  long scanMicros() {
    return scanMicros;
  }

  boolean callsForBackfill() {
    return !backfill.isEmpty() && backfilledTo != BACKFILLED;
  }

  long backfilledTo() {
    return backfilledTo;
  }

  void backfilled(long to) {
    backfilledTo = to;
  }

  private void ran(long began) {
    ranAt = began;
    nextSetTime = schedule.next(began, zone);
  }
}
