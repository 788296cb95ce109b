package io.rowtide.sink.ledger;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.sink.store.NamingRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stream's entries as people read them, with its partitions taken together.
 *
 * @param shard its value in a shared mirror; else empty
 * @param mark null where there is no chain
 * @param sourceTimeMs when the source committed the last event that was applied
 * @param warning a fault that leaves its rows right and flowing, such as an index that it lacks
 */
public record LedgerSummary(
    TableId mirror,
    String shard,
    String topic,
    TableId source,
    LedgerStatus status,
    ChangeCounts counts,
    @Nullable Position mark,
    long seq,
    long sourceTimeMs,
    boolean snapshotting,
    long generation,
    int schemaVersion,
    RowProgress snapshotRows,
    Optional<Fault> warning) {

  /** One for each mirror, or shard of one, that has entries. Those released are left out. */
  public static List<LedgerSummary> of(List<LedgerEntry> entries) {
    Map<Map.Entry<TableId, String>, LedgerSummary> byStream = new LinkedHashMap<>();
    for (LedgerEntry entry : entries) {
      byStream.merge(
          Map.entry(entry.mirror(), entry.stream().name()), of(entry), LedgerSummary::with);
    }
    return byStream.values().stream()
        .filter(each -> !each.status.is(LedgerStatus.RELEASED))
        .toList();
  }

  /**
   * The same, with faults that have entries of their own. Each stands for its table's state, unless
   * it is only a warning.
   */
  public static List<LedgerSummary> of(List<LedgerEntry> entries, List<LedgerEntry> faults) {
    List<LedgerSummary> all = new ArrayList<>(of(entries));
    for (LedgerSummary fault : of(faults)) {
      if (fault.status.isWarning()) {
        all.replaceAll(
            each -> fault.isOfSameTable(each) ? each.in(each.status, fault.fault()) : each);
        continue;
      }
      if (all.stream().noneMatch(fault::isOfSameTable)) {
        all.add(fault);
      }
      all.replaceAll(
          each -> fault.isOfSameTable(each) ? each.in(fault.status, each.warning) : each);
    }
    return List.copyOf(all);
  }

  /**
   * What is wrong, if the mirror is blocked, flagged or orphaned, or has a gap or a rewrite due.
   */
  public Optional<Fault> fault() {
    return status.fault();
  }

  /** Whether it records a fault that has no mirror's entry to go in. */
  public boolean isOnlyFault() {
    return mirror.name().startsWith(NamingRules.FAULT_PREFIX);
  }

  /** Its mirror's name, with its shard if it has one. */
  public String place() {
    return StreamPartition.placeOf(shard, mirror);
  }

  private static LedgerSummary of(LedgerEntry entry) {
    return new LedgerSummary(
        entry.mirror(),
        entry.stream().name(),
        entry.stream().topic(),
        entry.stream().table(),
        entry.status(),
        entry.counts(),
        entry.progress().mark(),
        entry.progress().seq(),
        entry.contents().sourceTimeMs(),
        entry.progress().snapshotting(),
        entry.progress().generation(),
        entry.schemaVersion(),
        entry.snapshotRows(),
        Optional.empty());
  }

  private boolean isOfSameTable(LedgerSummary other) {
    return topic.equals(other.topic) && source.equals(other.source);
  }

  private LedgerSummary in(LedgerStatus other, Optional<Fault> otherWarning) {
    return new LedgerSummary(
        mirror,
        shard,
        topic,
        source,
        other,
        counts,
        mark,
        seq,
        sourceTimeMs,
        snapshotting,
        generation,
        schemaVersion,
        snapshotRows,
        otherWarning);
  }

  private LedgerSummary with(LedgerSummary other) {
    return new LedgerSummary(
        mirror,
        shard,
        topic,
        source,
        outranks(other) ? status : other.status,
        counts.plus(other.counts),
        null,
        Math.max(seq, other.seq),
        Math.max(sourceTimeMs, other.sourceTimeMs),
        snapshotting || other.snapshotting,
        Math.max(generation, other.generation),
        Math.max(schemaVersion, other.schemaVersion),
        snapshotRows,
        warning);
  }

  /** One partition hears that the table has gone, and any may hear that it is back. */
  private boolean outranks(LedgerSummary other) {
    if (isOver() || other.isOver()) {
      return seq >= other.seq;
    }
    return status.reason() != null || other.status.equals(LedgerStatus.WAITING);
  }

  private boolean isOver() {
    return status.is(LedgerStatus.ORPHANED) || status.is(LedgerStatus.RELEASED);
  }
}
