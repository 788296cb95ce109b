package io.rowtide.source.method.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.offset.StoredOffsets;
import io.rowtide.source.capture.task.Capture;
import io.rowtide.source.catalog.GracePeriod;
import io.rowtide.source.method.query.job.OpenTransactions;
import io.rowtide.source.method.query.job.PolledTables;
import io.rowtide.source.method.query.job.Work;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.method.query.plan.PollingPlans;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.h2.mvstore.MVStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The main loop's body: jobs, catalog checks and heartbeats, on one connection. */
final class QueryRun implements Capture.Run {
  private static final Logger log = LoggerFactory.getLogger(QueryRun.class);

  /** Connect asks for records several times a second, unless it is paused or cannot send. */
  private static final Duration PAUSED_AFTER = Duration.ofSeconds(1);

  private static final Duration LET_GO_AFTER = Duration.ofSeconds(30);
  private static final long SOON_MICROS = 200_000;

  private final QueryCapture.State state;
  private final StoredOffsets stored;
  private final RecordQueue queue;
  private final PollingPlans plans;
  private final GracePeriod gracePeriod;
  private final Work work;
  private final PolledTables tables;
  private final Emitter emitter;
  private final long intervalMicros;
  private final Set<TableId> indexChecked = new HashSet<>();
  private boolean claimed;
  private boolean finishedAny;
  private long nextCheck;
  private long nextHeartbeat;

  QueryRun(
      Settings settings,
      QuerySource source,
      QueryCapture.State state,
      StoredOffsets stored,
      RecordQueue queue)
      throws SQLException {
    this.state = state;
    this.stored = stored;
    this.queue = queue;
    tables = state.tables();
    emitter = state.emitter();
    plans = new PollingPlans(settings, source);
    gracePeriod = new GracePeriod(settings);
    work = new Work(source, new OpenTransactions(source), emitter, state.epoch());
    intervalMicros = settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
    tables.reconnected();
    Problems problems = new Problems();
    List<PollingPlan> found = plans.find(problems, false);
    problems.throwIfAny();
    follow(found, false);
  }

  @Override
  public boolean step() throws SQLException {
    try {
      return work();
    } catch (MVStoreException failure) {
      throw state.file().explain(failure);
    }
  }

  private boolean work() throws SQLException {
    long now = work.source().clockMicros();
    boolean changed = tables.takeMetChange();
    if (changed) {
      plans.forgetQueries();
    }
    if (changed || now >= nextCheck) {
      Problems problems = new Problems();
      List<PollingPlan> found = plans.find(problems, false);
      gracePeriod.judge(problems, now);
      follow(found, !problems.isEmpty());
    }
    Duration unasked = queue.sinceAsked();
    if (unasked.compareTo(LET_GO_AFTER) > 0) {
      tables.letGo();
    }
    if (!queue.hasRoom() || unasked.compareTo(PAUSED_AFTER) > 0) {
      return false;
    }
    if (tables.takeFinishedScan()) {
      finishedAny = true;
      nextHeartbeat = Math.min(nextHeartbeat, now + SOON_MICROS);
    }
    if (tables.takeFirstRound() || now >= nextHeartbeat) {
      emitter.heartbeat();
      send();
      nextHeartbeat = now + intervalMicros;
    }
    return isClaimed() && tables.step(work, this::send);
  }

  private boolean isClaimed() {
    claimed =
        claimed
            || state.claim().isEmpty()
            || state
                .claim()
                .equals(stored.latest().map(checkpoint -> checkpoint.offset().origin()));
    return claimed;
  }

  private void follow(List<PollingPlan> found, boolean partial) throws SQLException {
    Problems slow = new Problems();
    for (PollingPlan plan : found) {
      if (indexChecked.add(plan.id())) {
        plan.checkIndex(slow);
      }
    }
    // A table that has grown since it was validated is no reason to stop.
    slow.advice().forEach(log::warn);
    if (!slow.isEmpty()) {
      log.warn("Polls are slow, and this config would now be refused. {}", slow);
    }
    tables.follow(found, partial, work.source().clockMicros());
    OffsetFormat.checkSize(present());
    nextCheck = work.source().clockMicros() + intervalMicros;
  }

  private void send() {
    if (emitter.batchBytes() > 0) {
      emitter.send(present());
    }
  }

  private Checkpoint present() {
    Checkpoint last = emitter.checkpoint();
    return new Checkpoint(
        last.lineage(), state.epoch(), last.version(), tables.states(), tables.rules(), "");
  }

  /** A lost connection begins its scans again, so only finishing one shows that it is sound. */
  @Override
  public boolean isGettingAnywhere() {
    return finishedAny || !tables.isScanning();
  }
}
