package io.rowtide.source.method.query.polling;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.loop.CaptureLoop;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.PollingState;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.method.query.PolledSource;
import io.rowtide.source.method.query.plan.PollingCatalog;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.TableFaultException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Query capture on one connection. Polls have a runner of their own, so no scan holds them up. */
final class QueryCapture extends CaptureLoop<PollingPlan> {
  private static final Logger log = LoggerFactory.getLogger(QueryCapture.class);

  /** Connect asks for records several times a second, unless it is paused or cannot send. */
  private static final Duration PAUSED_AFTER = Duration.ofSeconds(1);

  private static final Duration CLOSE_STREAMS_AFTER = Duration.ofSeconds(30);
  private static final long SCHEDULE_MICROS = 10_000;

  private final QueryCaptureStarter.State state;
  private final Map<CapturedTable, PolledTable> polled;
  private final StoredOffsets stored;
  private final RecordQueue queue;

  private final PollingCatalog plans;
  private final QueryContext context;
  private final ScanRunner polls;
  private final Set<TableId> indexChecked = new HashSet<>();
  private boolean claimed;
  private boolean finishedAny;
  private long nextScheduling;

  /** The scans of a lost connection are forgotten. What was due is still due. */
  QueryCapture(
      Settings settings,
      PolledSource source,
      QueryCaptureStarter.State state,
      StoredOffsets stored,
      RecordQueue queue)
      throws SQLException {
    super(
        settings,
        source,
        queue,
        state.tables(),
        ScanRunner.withoutLog(settings, source, state.tables().emitter()));
    this.state = state;
    this.stored = stored;
    this.queue = queue;
    polled = state.polled();
    claimed = !state.mustClaim();

    plans =
        source.catalog(
            settings,
            table -> tables.pollingOf(table).map(PollingState::columns).orElse(List.of()));
    context = new QueryContext(source);
    polls = ScanRunner.ofPolls(source, emitter);
    Problems problems = new Problems();
    List<PollingPlan> found = describeTables(problems);
    tables.holds().requireHoldable(problems);
    followCatalog(found, problems);
  }

  @Override
  protected void maintain() throws SQLException {
    // A long read would otherwise stay open for as long as Connect is paused.
    if (queue.sinceAsked().compareTo(CLOSE_STREAMS_AFTER) > 0) {
      for (ScanQuery closed : context.closeStreams(any -> true)) {
        (closed.isPoll() ? polls : scans).cancel(closed.table.captured());
      }
    }
    if (scans.takeFinishedOne()) {
      finishedAny = true;
      heartbeatSoon();
    }
  }

  @Override
  protected boolean isCatalogStale() {
    boolean inPolls = polls.takeCatalogStale();
    boolean stale = scans.takeCatalogStale() || inPolls;
    if (stale) {
      plans.outdate();
    }
    return plans.takeChanged() || stale;
  }

  @Override
  protected List<PollingPlan> describeTables(Problems problems) throws SQLException {
    List<PollingPlan> found = plans.find(problems, false);
    Problems slow = new Problems();
    for (PollingPlan plan : found) {
      if (indexChecked.add(plan.id())) {
        plans.checkIndex(plan, slow);
      }
    }
    // A table that has grown since it was validated is no reason to stop.
    slow.advice().forEach(log::warn);
    if (!slow.isEmpty()) {
      log.warn("Polls are slow, and this config would now be refused. {}", slow);
    }
    return found;
  }

  @Override
  protected void followTables(Map<CapturedTable, PollingPlan> present) throws SQLException {
    long now = context.now();
    for (var found : present.entrySet()) {
      PollingPlan plan = found.getValue();
      PolledTable table =
          polled.computeIfAbsent(
              found.getKey(), joined -> new PolledTable(plan, joined, state.file(), now));
      try {
        if (table.follow(plan, tables.guard(), now)) {
          cancelScans(table.captured());
        }
      } catch (TableFaultException unfit) {
        hold(unfit.fault());
      }
    }
  }

  @Override
  protected void dropTable(CapturedTable table) throws SQLException {
    cancelScans(table);
    plans.held(table.id());
    PolledTable gone = polled.remove(table);
    if (gone != null) {
      // If it comes back, it does not wait for its schedule.
      if (gone.scheduler().isLoaded()) {
        gone.scheduler().demandScan();
      }
      gone.saveProgress();
      gone.index().clear();
    }
  }

  private void cancelScans(CapturedTable table) throws SQLException {
    polls.cancel(table);
    scans.cancel(table);
    context.closeStreams(scan -> scan.table.captured().equals(table));
  }

  @Override
  protected boolean mayRead() {
    return super.mayRead() && queue.sinceAsked().compareTo(PAUSED_AFTER) <= 0;
  }

  @Override
  protected boolean readChanges() throws SQLException, InterruptedException {
    if (isClaimed() && context.now() >= nextScheduling) {
      nextScheduling = context.now() + SCHEDULE_MICROS;
      long allScansMicros =
          polled.values().stream().mapToLong(table -> table.scheduler().scanMicros()).sum();
      for (PolledTable table : polled.values()) {
        table.startDueScan(scans, context, allScansMicros);
        table.startDuePoll(polls, context);
      }
    }
    return polls.step();
  }

  /** Whether a stored offset names this task's index file, where that is needed. */
  private boolean isClaimed() {
    String origin = emitter.checkpoint().offset().origin();
    claimed =
        claimed
            || (stored.indexClaim().filter(state.file().id()::equals).isPresent()
                && stored
                    .latest()
                    .filter(last -> last.offset().origin().equals(origin))
                    .isPresent());
    return claimed;
  }

  @Override
  protected boolean hasBeenCurrent() {
    return polled.values().stream().allMatch(table -> table.scheduler().hasRun());
  }

  @Override
  protected Checkpoint checkpoint() {
    for (PolledTable table : polled.values()) {
      table.captured().caughtUpTo(table.scheduler().asOf());
      table.saveProgress();
    }
    Checkpoint last = emitter.checkpoint();
    return tables.checkpoint(last.offset(), last.version(), "");
  }

  @Override
  protected boolean hasRecovered() {
    return true;
  }

  /** A lost connection begins its scans again, so only finishing one shows that it is sound. */
  @Override
  protected boolean isMakingProgress() {
    return finishedAny || scans.isEmpty();
  }
}
