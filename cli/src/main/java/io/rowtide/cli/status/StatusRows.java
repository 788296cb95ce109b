package io.rowtide.cli.status;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.rowtide.sink.ledger.ChangeCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The table that {@code status} prints. A shared mirror has one row for all of its shards. */
public final class StatusRows {
  private static final List<String> HEADER =
      List.of(
          "TABLE", "MIRROR", "MODE", "STATE", "CURRENT AS OF", "INSERTED", "UPDATED", "DELETED");

  private StatusRows() {}

  /** The header, and then the rows in the order of their first tables. */
  public static List<List<String>> of(List<TableStatus> statuses) {
    Map<Object, List<TableStatus>> byRow = new LinkedHashMap<>();
    for (TableStatus status : statuses) {
      Object row = status.shard() == null ? byRow.size() : status.mirror();
      byRow.computeIfAbsent(row, unused -> new ArrayList<>()).add(status);
    }
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    byRow.values().forEach(tables -> rows.add(cells(tables)));
    return rows;
  }

  private static List<String> cells(List<TableStatus> tables) {
    TableStatus first = tables.get(0);
    ChangeCounts counts =
        tables.stream().map(TableStatus::counts).reduce(ChangeCounts.NONE, ChangeCounts::plus);
    return List.of(
        tables.size() == 1 ? first.label() : "%,d shards".formatted(tables.size()),
        first.mirror(),
        tables.stream().map(TableStatus::mode).distinct().collect(joining(", ")),
        tables.size() == 1 ? first.state() : states(tables),
        // A mirror is as current as its oldest shard.
        tables.stream()
            .map(table -> Objects.requireNonNullElse(table.currentAsOf(), ""))
            .min(Comparator.naturalOrder())
            .orElseThrow(),
        "%,d".formatted(counts.inserted()),
        "%,d".formatted(counts.updated()),
        "%,d".formatted(counts.deleted()));
  }

  /** Such as "1 blocked, 199 current". */
  private static String states(List<TableStatus> shards) {
    return shards.stream()
        .collect(groupingBy(TableStatus::state, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .map(state -> "%,d %s".formatted(state.getValue(), state.getKey()))
        .collect(joining(", "));
  }
}
