package io.rowtide.sink.store;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.WriteStep.Action;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Takes each write step of a {@link MemoryStore} on a mirror's rows. */
final class MemoryRows {
  private final Map<TableId, List<Map<String, Object>>> staged = new HashMap<>();

  /** Returns false if a row must exist, and does not. */
  boolean take(WriteStep step, TableId id, List<Map<String, Object>> all, MirrorSchema s) {
    if (step instanceof WriteStep.OfRows each) {
      return cells(each.rows(), s).stream().allMatch(row -> write(each.action(), row, all, s));
    } else if (step instanceof WriteStep.Move move) {
      for (CellMove each : move.moves()) {
        all.forEach(row -> row.put(each.to(), row.remove(each.from())));
      }
    } else if (step instanceof WriteStep.Truncate truncate) {
      live(all, s, row -> true).forEach(row -> remove(row, truncate.at(), all, s));
    } else if (step instanceof WriteStep.Sweep sweep) {
      live(all, s, below(sweep.floor())).forEach(row -> remove(row, sweep.at(), all, s));
    } else if (step instanceof WriteStep.SweepRange part) {
      live(all, s, below(part.sweep().floor()).and(row -> isIn(part.sweep().range(), row)))
          .forEach(row -> remove(row, part.at(), all, s));
    } else if (step instanceof WriteStep.Stage stage) {
      staged.put(id, new ArrayList<>(stage.earlier() == 0 ? List.of() : staged.get(id)));
      staged.get(id).addAll(cells(stage.rows(), s));
    } else if (step instanceof WriteStep.Swap swap) {
      var read = staged.remove(id);
      all.removeIf(row -> s.key().isEmpty() && isIn(swap.range(), row));
      live(all, s, row -> isIn(swap.range(), row) && read.stream().noneMatch(agrees(row, s.key())))
          .forEach(row -> remove(row, swap.at(), all, s));
      read.forEach(row -> write(Action.MERGE, row, all, s));
    }
    return true;
  }

  /** Returns false if the row must exist, and does not. */
  private static boolean write(
      Action action, Map<String, Object> row, List<Map<String, Object>> all, MirrorSchema s) {
    Predicate<Map<String, Object>> isOlder = old -> (long) old.get("_seq") < (long) row.get("_seq");
    var old = live(all.stream().filter(agrees(row, s.key()).and(isOlder)).toList(), s, any -> true);
    if (row.containsValue(Unchanged.CELL) && action != Action.DELETE && action != Action.CLOSE) {
      if (old.isEmpty() && s.mode() != WriteMode.APPEND) {
        return action != Action.PATCH_EXISTING;
      }
      var from = old.isEmpty() ? Map.<String, Object>of("_partial", true) : old.get(0);
      row.replaceAll((name, cell) -> cell == Unchanged.CELL ? from.get(name) : cell);
      row.replace("_partial", from.get("_partial"));
    }
    boolean versions = s.mode() == WriteMode.HISTORY;
    List<String> sources = s.version().stream().map(SchemaColumn::mirrorName).toList();
    if (versions && action == Action.MERGE && old.stream().anyMatch(agrees(row, sources))) {
      old.get(0).put("_seen_seq", row.get("_seen_seq"));
      return true;
    } else if (versions && (action == Action.MERGE || action == Action.CLOSE)) {
      old.forEach(it -> it.putAll(Map.of("_current", false, "_valid_to", row.get("_valid_from"))));
    } else if (!s.mode().keepsVersions()) {
      for (SchemaColumn kept : s.kept()) {
        old.forEach(it -> row.put(kept.mirrorName(), it.get(kept.mirrorName())));
      }
      all.removeIf(agrees(row, s.key()).and(unused -> !s.key().isEmpty()));
    }
    return action == Action.DELETE || action == Action.CLOSE || all.add(row);
  }

  private static void remove(
      Map<String, Object> row, EventStamp at, List<Map<String, Object>> all, MirrorSchema s) {
    Map<String, Object> delete = new HashMap<>(Map.of("_op", "D", "_seq", at.seq()));
    s.key().forEach(name -> delete.put(name, row.get(name)));
    delete.put(
        s.mode() == WriteMode.APPEND ? "_partial" : "_deleted", s.mode() != WriteMode.APPEND);
    String end = Instant.ofEpochMilli(at.timeMs()).toString();
    switch (s.mode()) {
      case MIRROR -> all.remove(row);
      case SOFT_DELETE -> row.putAll(delete);
      case HISTORY -> row.putAll(Map.of("_current", false, "_valid_to", end));
      case APPEND -> all.add(delete);
    }
  }

  /** Each key's last row that is not closed, unless that is a delete. */
  private static List<Map<String, Object>> live(
      List<Map<String, Object>> all, MirrorSchema s, Predicate<Map<String, Object>> chosen) {
    Map<List<?>, Map<String, Object>> last = new HashMap<>();
    all.stream()
        .filter(row -> (boolean) row.getOrDefault("_current", true))
        .sorted(Comparator.comparing(row -> (long) row.get("_seq")))
        .forEach(row -> last.put(s.key().stream().map(row::get).toList(), row));
    return last.values().stream().filter(chosen.and(row -> !row.get("_op").equals("D"))).toList();
  }

  private static Predicate<Map<String, Object>> agrees(Map<String, Object> row, List<String> in) {
    return other -> in.stream().allMatch(name -> Objects.equals(row.get(name), other.get(name)));
  }

  private static Predicate<Map<String, Object>> below(long floor) {
    return row -> (long) row.getOrDefault("_seen_seq", row.get("_seq")) < floor;
  }

  private static boolean isIn(Scope.Range range, Map<String, Object> row) {
    long at = range == null ? 0 : ((Number) row.get(range.column())).longValue();
    return range == null
        || ((range.from().equals(Scope.Range.OPEN) || Long.parseLong(range.from()) <= at)
            && (range.to().equals(Scope.Range.OPEN) || at < Long.parseLong(range.to())));
  }

  private static List<Map<String, Object>> cells(Rows rows, MirrorSchema s) {
    List<Map<String, Object>> all = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      all.add(new HashMap<>());
      for (int column = 0; column < s.cells().size(); column++) {
        all.get(row).put(s.cells().get(column).name(), rows.cell(row, column));
      }
    }
    return all;
  }
}
