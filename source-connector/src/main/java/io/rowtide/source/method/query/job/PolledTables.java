package io.rowtide.source.method.query.job;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.RuleState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.capture.transform.HiddenColumnGuard;
import io.rowtide.source.method.query.plan.PollingPlan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A connector's tables and their jobs. Polls have a lane of their own, so no scan holds them up.
 */
public final class PolledTables {
  private static final long LOOK_MICROS = 10_000;

  private final IndexFile file;
  private final SourceMeter meter;
  private final Settings settings;
  private final Emitter emitter;
  private final HiddenColumnGuard guard;

  /** The tables that the catalog has yet to show, or that it refuses for the moment. */
  private final Map<TableId, TableState> stored = new LinkedHashMap<>();

  private Map<TableId, PolledTable> tables = new LinkedHashMap<>();
  private JobQueue polls = new JobQueue();
  private JobQueue scans = new JobQueue();
  private long nextLook;
  private boolean roundTold;

  public PolledTables(Settings settings, IndexFile file, Emitter emitter, SourceMeter meter) {
    this.settings = settings;
    this.meter = meter;
    this.file = file;
    this.emitter = emitter;
    guard = new HiddenColumnGuard(settings, emitter.checkpoint());
    emitter.checkpoint().tables().forEach(state -> stored.put(state.table(), state));
  }

  /** Forgets the jobs of a lost connection. What was due is still due. */
  public void reconnected() {
    polls = new JobQueue();
    scans = new JobQueue();
  }

  /** The plans are partial if some table is refused, and so may be back. */
  public void follow(List<PollingPlan> plans, boolean partial, long nowMicros) throws SQLException {
    guard.check(plans.stream().map(plan -> plan.table().allColumns()).toList(), partial);
    Map<TableId, PolledTable> latest = new LinkedHashMap<>();
    List<PolledTable> disturbed = new ArrayList<>();
    for (PollingPlan plan : plans) {
      PolledTable known = tables.get(plan.id());
      PolledTable table =
          known != null
              ? known
              : new PolledTable(plan, stored.remove(plan.id()), file, nowMicros, meter);
      latest.put(plan.id(), table);
      if (table.follow(plan, guard, nowMicros)) {
        disturbed.add(table);
      }
    }
    for (PolledTable table : tables.values()) {
      if (!latest.containsKey(table.plan().id())) {
        // With no fingerprint, it is loaded anew if it comes back.
        table.captured().describe("", "", "");
        table.captured().resumeAt(List.of());
        stored.put(table.plan().id(), table.state());
        table.index().clear();
        disturbed.add(table);
      }
    }
    tables = latest;
    if (!partial) {
      stored.values().forEach(gone -> emitter.leave(new CapturedTable(gone, settings, meter)));
      stored.clear();
    }
    for (PolledTable table : disturbed) {
      polls.cancel(table);
      scans.cancel(table);
    }
  }

  /**
   * Takes a step in each lane, and calls back after each. Returns whether there was any to take.
   */
  public boolean step(Work work, Runnable stepped) throws SQLException {
    if (work.now() >= nextLook) {
      nextLook = work.now() + LOOK_MICROS;
      long allScans =
          tables.values().stream().mapToLong(table -> table.agenda().scanMicros()).sum();
      for (PolledTable table : tables.values()) {
        scans.offer(table, () -> table.nextScan(work, allScans));
        polls.offer(table, () -> table.nextPoll(work));
      }
    }
    boolean polled = polls.step(scans, work.now());
    stepped.run();
    boolean scanned = scans.step(polls, work.now());
    stepped.run();
    return polled || scanned;
  }

  /** Ends the long reads, which would otherwise stay open for as long as Connect is paused. */
  public void letGo() throws SQLException {
    polls.cancelStream();
    scans.cancelStream();
  }

  public boolean takeMetChange() {
    boolean inPolls = polls.takeMetChange();
    return scans.takeMetChange() || inPolls;
  }

  public boolean isScanning() {
    return !scans.isEmpty();
  }

  /** Whether every table has now been read since the task began. It is true just once. */
  public boolean takeFirstRound() {
    boolean now = !roundTold && tables.values().stream().allMatch(table -> table.agenda().hasRun());
    roundTold |= now;
    return now;
  }

  public boolean takeFinishedScan() {
    return scans.takeFinishedOne();
  }

  public List<TableState> states() {
    return Stream.concat(tables.values().stream().map(PolledTable::state), stored.values().stream())
        .toList();
  }

  public RuleState rules() {
    return guard.state();
  }

  /** One that was emptied for a snapshot is left out until an event shows that in the offset. */
  public List<IndexFile.Reached> indexes() {
    return tables.values().stream()
        .filter(table -> !List.of().equals(table.captured().state().cursor()))
        .map(
            table ->
                new IndexFile.Reached(
                    table.plan().id(), table.captured().state().last(), table.index()))
        .toList();
  }
}
