package io.rowtide.cli.run;

import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows some tables until each mirror has all that its source had committed at a given time. */
final class CatchUpTracker {
  /** By the name of each source connector. */
  private final Map<String, Long> sinceMicros;

  private final Map<String, RunPlan.Table> behind = new LinkedHashMap<>();

  /**
   * The first point of each table that is late enough. Under constant writes, later ones recede.
   */
  private final Map<String, TableState> goals = new HashMap<>();

  private final Map<String, ChangeCounts> before = new HashMap<>();
  private final Map<String, ChangeCounts> counts = new HashMap<>();
  private final Set<String> captured = new HashSet<>();
  private final Map<String, RunPlan.Table> tables = new HashMap<>();
  private final Set<String> arrivedOnce = new HashSet<>();

  /**
   * Those that have been held. A snapshot may be what ends that, and it is then part of the goal.
   */
  private final Set<String> interrupted = new HashSet<>();

  CatchUpTracker(
      List<RunPlan.Table> chosen, Map<String, Long> sinceMicros, List<LedgerSummary> ledger) {
    this.sinceMicros = sinceMicros;
    chosen.forEach(table -> behind.put(table.topic(), table));
    chosen.forEach(table -> counts.put(table.topic(), ChangeCounts.NONE));
    ledger.forEach(entry -> before.put(entry.topic(), entry.counts()));
    tables.putAll(behind);
  }

  /** Returns the tables that have caught up just now, for the first time. */
  List<RunPlan.Table> see(List<MirroredTable> mirrors) {
    // A table that has left its source's offset was dropped, and will never arrive.
    Set<String> present =
        mirrors.stream()
            .filter(mirror -> !mirror.isOrphaned())
            .map(MirroredTable::topic)
            .collect(Collectors.toSet());
    behind.keySet().removeIf(topic -> captured.contains(topic) && !present.contains(topic));
    mirrors.stream()
        .filter(mirror -> mirror.offset() != null)
        .forEach(mirror -> captured.add(mirror.topic()));
    List<RunPlan.Table> arrived = new ArrayList<>();
    for (MirroredTable mirror : mirrors) {
      String topic = mirror.topic();
      TableState offset = mirror.offset();
      if (mirror.ledger() != null && counts.containsKey(topic)) {
        counts.put(topic, mirror.counts().minus(before.getOrDefault(topic, ChangeCounts.NONE)));
      }
      if (mirror.isHeld() && tables.containsKey(topic)) {
        behind.put(topic, tables.get(topic));
        goals.remove(topic);
        interrupted.add(topic);
      } else if (offset != null
          && offset.asOf() >= sinceMicros.getOrDefault(mirror.sourceName(), Long.MAX_VALUE)
          && !(interrupted.contains(topic) && mirror.awaitsSnapshot())) {
        goals.putIfAbsent(topic, offset);
      }
      TableState goal = goals.get(topic);
      if (goal != null && behind.containsKey(topic) && mirror.hasApplied(goal)) {
        RunPlan.Table table = behind.remove(topic);
        if (arrivedOnce.add(topic)) {
          arrived.add(table);
        }
      }
    }
    return arrived;
  }

  boolean isDone() {
    return behind.isEmpty();
  }

  /** Whether each table has caught up, is held, or is of one of these source connectors. */
  boolean isDoneBut(List<MirroredTable> held, Set<String> failed) {
    Set<String> topics = held.stream().map(MirroredTable::topic).collect(Collectors.toSet());
    return behind.values().stream()
        .allMatch(
            table -> topics.contains(table.topic()) || failed.contains(table.source().name()));
  }

  ChangeCounts counts(RunPlan.Table table) {
    return counts.getOrDefault(table.topic(), ChangeCounts.NONE);
  }

  ChangeCounts total() {
    return counts.values().stream().reduce(ChangeCounts.NONE, ChangeCounts::plus);
  }

  String progress(int held) {
    return "%,d of %,d tables caught up%s: %s"
        .formatted(
            tables.size() - behind.size(),
            tables.size(),
            held > 0 ? ", %,d held".formatted(held) : "",
            describe(total()));
  }

  static String describe(ChangeCounts counts) {
    return "%,d inserted, %,d updated, %,d deleted"
            .formatted(counts.inserted(), counts.updated(), counts.deleted())
        + (counts.flagged() > 0 ? ", %,d flagged".formatted(counts.flagged()) : "");
  }
}
