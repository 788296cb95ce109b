package io.rowtide.source.capture.hold;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Why tables are held, and when that is shown. It outlasts a task's connections. Only the capture
 * thread changes it, and times are the database's.
 */
public final class TableHolds {
  private static final Logger log = LoggerFactory.getLogger(TableHolds.class);

  /**
   * A problem is shown, or stops the task, only after so many heartbeats: a migration may create a
   * table and give it its key or grants in separate transactions.
   */
  private static final int GRACE_INTERVALS = 3;

  private static final long NEVER = Long.MAX_VALUE;
  private static final String LOSS =
      "When the table goes on, a snapshot brings its mirror up to date. A history or append mirror will lack the changes in between.";

  /** What the checks of the catalog hold against a table. */
  private record Refusal(List<Fault> faults, long graceEnds) {}

  private final Settings settings;
  private final long intervalMicros;
  private final Map<TableId, HoldBackoff> backoffs = new LinkedHashMap<>();
  private Map<TableId, Refusal> refusals = Map.of();
  private long graceOfAllEnds = NEVER;
  private volatile boolean checked;
  private volatile List<Fault> shown = List.of();
  private volatile Set<TableId> troubled = Set.of();

  public TableHolds(Settings settings) {
    this.settings = settings;
    intervalMicros = settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
  }

  /** Throws, with no grace, for problems that holding a table does not answer. */
  public void requireHoldable(Problems problems) {
    problems.withoutFaults().throwIfAny();
    failIfChosen(problems.faults());
  }

  /** Throws for those of the faults whose tables have {@code block.action=fail}. */
  public void failIfChosen(List<Fault> faults) {
    List<String> fatal = faults.stream().filter(this::isFatal).map(Fault::message).toList();
    if (!fatal.isEmpty()) {
      throw new ConnectException(String.join("\n", fatal) + "\nAfter that, restart the task.");
    }
  }

  public boolean isFatal(Fault fault) {
    return settings.get(BlockAction.SETTING, tableOf(fault)) == BlockAction.FAIL;
  }

  /**
   * Takes the problems of a check that are no one table's own. They throw once they have lasted.
   */
  public void followProblems(Problems general, long now) {
    if (general.isEmpty()) {
      graceOfAllEnds = NEVER;
    } else if (now >= graceOfAllEnds) {
      general.throwIfAny();
    } else {
      graceOfAllEnds = Math.min(graceOfAllEnds, graceFrom(now));
      log.warn("Capture will stop unless this is put right: {}", general);
    }
  }

  /** Takes the faults of a check of the catalog. */
  public void followFaults(List<Fault> faults, long now) {
    Map<TableId, Refusal> latest = new LinkedHashMap<>();
    faults.stream()
        .collect(
            Collectors.groupingBy(TableHolds::tableOf, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (table, own) -> {
              Refusal known = refusals.get(table);
              if (known == null || !known.faults().equals(own)) {
                own.forEach(fault -> log.warn("{}\n{}", fault.message(), LOSS));
              }
              latest.put(
                  table, new Refusal(own, known == null ? graceFrom(now) : known.graceEnds()));
            });
    refusals = latest;
    // The catalog explains why a read failed, and will show when that is over.
    backoffs.keySet().removeAll(latest.keySet());
    failIfChosen(lastingRefusals(now).toList());
  }

  /** What a task finds at its start has had its grace. */
  private long graceFrom(long now) {
    return checked ? now + GRACE_INTERVALS * intervalMicros : now;
  }

  private Stream<Fault> lastingRefusals(long now) {
    return refusals.values().stream()
        .filter(refusal -> now >= refusal.graceEnds())
        .flatMap(refusal -> refusal.faults().stream());
  }

  /** Whether a table must be held though the catalog still offers it. */
  public boolean holds(TableId table, long now) {
    Refusal refusal = refusals.get(table);
    HoldBackoff backoff = backoffs.get(table);
    return (refusal != null && now >= refusal.graceEnds())
        || (backoff != null && backoff.isWaiting(now));
  }

  /**
   * Takes a change that cannot be carried. Returns true if a snapshot that begins now is to stand
   * in for it, and false if its table must be held first, because the cause has recurred.
   *
   * @param isSnapshotAhead whether a whole snapshot was to come anyway
   * @param readUpTo the time up to which the stream is known to have been read
   */
  public boolean allowsSnapshotFor(Fault fault, boolean isSnapshotAhead, long readUpTo, long now) {
    HoldBackoff known = backoffs.get(tableOf(fault));
    if (isFatal(fault)) {
      return isSnapshotAhead;
    } else if (known != null) {
      return isSnapshotAhead && known.isInBacklog(readUpTo);
    }
    backoffOf(fault).retryAtOnce(now);
    log.warn("{}\n{}", fault.message(), LOSS);
    return true;
  }

  /** Takes a failure to read a table's rows or changes, for which it is held for a while. */
  public void backOff(Fault fault, long now) {
    failIfChosen(List.of(fault));
    backoffOf(fault).fail(fault, now, graceFrom(now));
    log.warn("{}\n{}", fault.message(), LOSS);
    publish(now);
  }

  /** Forgets the failures to read a table, which the catalog has since explained. */
  public void forgetFailures(TableId table) {
    backoffs.remove(table);
  }

  private HoldBackoff backoffOf(Fault fault) {
    return backoffs.computeIfAbsent(
        tableOf(fault), table -> new HoldBackoff(fault, intervalMicros));
  }

  /** Ends a check of the catalog, given every table that is captured or held. */
  public void followTables(Collection<CapturedTable> tables, long now) {
    backoffs.keySet().retainAll(tables.stream().map(CapturedTable::id).collect(Collectors.toSet()));
    for (CapturedTable table : tables) {
      HoldBackoff backoff = backoffs.get(table.id());
      if (backoff != null && !table.snapshot().isHeld()) {
        backoff.follow(table.state().asOf(), now);
      }
      table.meter().setHeld(table.snapshot().isHeld());
    }
    backoffs.values().removeIf(backoff -> backoff.isForgotten(now));
    publish(now);
    checked = true;
  }

  private void publish(long now) {
    Set<TableId> tables = new HashSet<>(refusals.keySet());
    List<Fault> faults = new ArrayList<>(lastingRefusals(now).toList());
    backoffs.forEach(
        (table, backoff) ->
            backoff
                .shown(now)
                .ifPresent(
                    fault -> {
                      tables.add(table);
                      faults.add(fault);
                    }));
    troubled = tables;
    shown = faults.stream().map(TableHolds::withLoss).toList();
  }

  private static Fault withLoss(Fault fault) {
    return new Fault(fault.kind(), fault.table(), fault.cause() + " " + LOSS, fault.remedies());
  }

  private static TableId tableOf(Fault fault) {
    return Objects.requireNonNull(fault.table(), "a table's fault that names no table");
  }

  /** Whether the catalog has been checked since the task began. Any thread may ask. */
  public boolean isKnown() {
    return checked;
  }

  /** The faults that a person should know of. Any thread may ask. */
  public List<Fault> shown() {
    return shown;
  }

  /** The tables that have a fault, even if that is not shown yet. Any thread may ask. */
  public Set<TableId> troubled() {
    return troubled;
  }
}
