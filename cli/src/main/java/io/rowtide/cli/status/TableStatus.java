package io.rowtide.cli.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.status.AgeLimit;
import io.rowtide.cluster.status.MirrorSnapshot;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.sink.ledger.ChangeCounts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One table as {@code status} shows it. Its fields are those of {@code --json}.
 *
 * @param shard its value in a shared mirror; else null
 * @param snapshot null unless the mirror awaits one
 * @param held whether a fault keeps its changes from the mirror
 * @param warning what is wrong although its rows are right
 * @param label its name, with its source if there are several
 * @param reasons why it is not known to be current
 */
public record TableStatus(
    String table,
    String mirror,
    @Nullable String shard,
    String mode,
    String state,
    @Nullable String currentAsOf,
    ChangeCounts counts,
    @Nullable MirrorSnapshot snapshot,
    boolean held,
    List<WordedFault> faults,
    @Nullable String warning,
    @JsonIgnore String label,
    @JsonIgnore List<String> reasons) {

  private static final int MOST_NAMED = 5;

  /** A fault, with its remedies in the order in which {@code resolve} numbers them. */
  public record WordedFault(String kind, String cause, List<String> remedies) {
    static WordedFault of(Fault fault, FaultWording wording) {
      return new WordedFault(
          fault.kind().name().toLowerCase(Locale.ROOT),
          fault.cause(),
          fault.remedies().stream()
              .map(remedy -> wording.remedy(remedy, fault.table(), false))
              .toList());
    }
  }

  public static TableStatus of(MirroredTable mirror, AgeLimit limit, StateExplainer explainer) {
    PipelineWording wording = explainer.wording().about(mirror.topic());
    return new TableStatus(
        mirror.table().toString(),
        mirror.mirrorName(),
        mirror.shard().orElse(null),
        mirror.strategy(),
        mirror.state().word(),
        mirror
            .currentAsOf()
            .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
            .orElse(null),
        mirror.counts(),
        MirrorSnapshot.of(mirror).orElse(null),
        mirror.isHeld(),
        mirror.faults().stream().map(fault -> WordedFault.of(fault, wording)).toList(),
        explainer.warning(mirror).orElse(null),
        wording.name(mirror.table()),
        limit.whyNotCurrent(mirror, Instant.now(), explainer));
  }

  @JsonProperty
  public @Nullable String reason() {
    return reasons.isEmpty() ? null : String.join("\n", reasons);
  }

  /** A line for each snapshot that has begun, and one for all if there are several. */
  public static List<String> snapshotLines(List<TableStatus> statuses) {
    List<String> lines = new ArrayList<>();
    List<MirrorSnapshot> all = new ArrayList<>();
    for (TableStatus status : statuses) {
      if (status.snapshot != null) {
        all.add(status.snapshot);
        if (status.snapshot.rows() > 0) {
          lines.add("Snapshot of %s: %s.".formatted(status.label, status.snapshot.words()));
        }
      }
    }
    if (all.size() > Math.min(1, lines.size())) {
      lines.add("All snapshots: %s.".formatted(MirrorSnapshot.words(all)));
    }
    return lines;
  }

  /** Each reason once, after the tables that have it. */
  public static List<String> groupByReason(List<TableStatus> statuses) {
    Map<String, List<String>> tables = new LinkedHashMap<>();
    for (TableStatus status : statuses) {
      for (String reason : status.reasons) {
        tables.computeIfAbsent(reason, unused -> new ArrayList<>()).add(status.label);
      }
    }
    List<String> notes = new ArrayList<>();
    tables.forEach((reason, names) -> notes.add(abridged(names) + ": " + reason));
    return notes;
  }

  public static String abridged(List<String> names) {
    int more = names.size() - MOST_NAMED;
    return more > 0
        ? String.join(", ", names.subList(0, MOST_NAMED)) + " and %,d more".formatted(more)
        : String.join(", ", names);
  }
}
