package io.rowtide.source.query.job;

import io.rowtide.core.change.TableId;
import io.rowtide.source.metrics.SourceMeter;
import io.rowtide.source.offset.TableState;
import io.rowtide.source.query.index.IndexFile;
import io.rowtide.source.query.plan.Plan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A connector's tables and their jobs. Polls have a lane of their own, so no scan holds them up.
 */
public final class PolledTables {
  private static final long LOOK_MICROS = 10_000;

  private final IndexFile file;
  private final SourceMeter meter;
  private final Map<TableId, TableState> stored = new HashMap<>();
  private Map<TableId, PolledTable> tables = new LinkedHashMap<>();
  private Lane polls = new Lane();
  private Lane scans = new Lane();
  private long nextLook;
  private boolean roundTold;

  public PolledTables(IndexFile file, List<TableState> states, SourceMeter meter) {
    this.meter = meter;
    this.file = file;
    states.forEach(state -> stored.put(state.table(), state));
  }

  /** Forgets the jobs of a lost connection. What was due is still due. */
  public void reconnected() {
    polls = new Lane();
    scans = new Lane();
  }

  public void follow(List<Plan> plans, long nowMicros) throws SQLException {
    Map<TableId, PolledTable> latest = new LinkedHashMap<>();
    List<PolledTable> disturbed = new ArrayList<>();
    for (Plan plan : plans) {
      PolledTable known = tables.get(plan.id());
      PolledTable table =
          known != null
              ? known
              : new PolledTable(plan, stored.get(plan.id()), file, nowMicros, meter);
      latest.put(plan.id(), table);
      if (table.follow(plan, nowMicros)) {
        disturbed.add(table);
      }
    }
    for (PolledTable table : tables.values()) {
      if (!latest.containsKey(table.plan().id())) {
        table.captured().leave();
        table.index().clear();
        disturbed.add(table);
      }
    }
    tables = latest;
    stored.clear();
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
    return tables.values().stream().map(PolledTable::state).toList();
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
