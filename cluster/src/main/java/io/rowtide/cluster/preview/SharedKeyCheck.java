package io.rowtide.cluster.preview;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the shards that would be held because the first of their mirror has another key. */
public final class SharedKeyCheck {
  private SharedKeyCheck() {}

  /** Takes the tables of all the pairs that have one sink. */
  public static List<String> problems(List<PairPreview.Table> tables) {
    Map<String, PairPreview.Table> firsts = new HashMap<>();
    List<String> problems = new ArrayList<>();
    for (PairPreview.Table table : tables) {
      if (table.shard().isEmpty() || table.problem() != null) {
        continue;
      }
      PairPreview.Table first = firsts.computeIfAbsent(table.location(), unused -> table);
      if (!keyOf(first).equals(keyOf(table))) {
        problems.add(
            "The shards of %s need one key, but %s and %s. Give them the same key, or a mirror each."
                .formatted(table.location(), describe(first), describe(table)));
      }
    }
    return problems;
  }

  private static Set<String> keyOf(PairPreview.Table table) {
    Set<String> key = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    key.addAll(table.key());
    return key;
  }

  private static String describe(PairPreview.Table table) {
    return "%s has %s"
        .formatted(
            table.shard(),
            table.key().isEmpty() ? "none" : "(" + String.join(", ", table.key()) + ")");
  }
}
