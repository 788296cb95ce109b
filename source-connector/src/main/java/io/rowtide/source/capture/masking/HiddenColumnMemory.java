package io.rowtide.source.capture.masking;

import io.rowtide.core.change.TableId;
import io.rowtide.source.capture.masking.TracedColumn.Kept;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.HiddenColumns;
import io.rowtide.source.capture.offset.HiddenColumns.Known;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the guard remembers of the tables that have had hidden columns, and what follows from it.
 */
final class HiddenColumnMemory {
  /** Of the tables that are no longer captured, so many are remembered in case they come back. */
  private static final int MOST_ABSENT = 200;

  /** The column at a place in a table may hold the values of one that was hidden in an earlier. */
  record Doubt(HiddenColumns earlier, Known hidden, int place) {}

  private final Map<TableId, HiddenColumns> memory = new LinkedHashMap<>();

  /** The tables that have passed the guard. One that is held now may be among them. */
  private final Set<TableId> captured = new HashSet<>();

  HiddenColumnMemory(Checkpoint from) {
    from.rules().hidden().forEach(table -> memory.put(table.table(), table));
    // A table that has been held ever since it came has yet to pass as a new one.
    from.tables().stream()
        .filter(
            table -> table.cursor() == null || !table.fingerprint().isEmpty() || table.seq() > 0)
        .forEach(table -> captured.add(table.table()));
  }

  boolean has(TableId table) {
    return memory.containsKey(table);
  }

  /** Notes a table that is taken to have a hidden column, though its columns cannot be seen. */
  void noteUnseen(TableId table) {
    memory.put(table, new HiddenColumns(table, "", false, List.of()));
  }

  /** Whether a table has yet to pass since {@link #noteUnseen}. */
  boolean isUnseen(TableId table) {
    HiddenColumns known = memory.get(table);
    return known != null && known.columns().isEmpty();
  }

  boolean isNew(TableId table) {
    return !captured.contains(table);
  }

  /**
   * The doubts about a table's columns.
   *
   * @param present the tables that are in the catalog, and in no doubt themselves
   */
  List<Doubt> doubts(HiddenColumns now, List<TracedColumn> columns, Set<TableId> present) {
    List<Doubt> doubts = new ArrayList<>();
    for (HiddenColumns earlier : forebears(now, present)) {
      RenameDetector renames = new RenameDetector(earlier, now);
      for (int i = 0; i < columns.size(); i++) {
        int place = i;
        if (columns.get(place).isClearWithout(Kept.BY_NAME)) {
          renames.mayHoldHidden(place).ifPresent(old -> doubts.add(new Doubt(earlier, old, place)));
        }
      }
    }
    return doubts;
  }

  /** What to remember of a table that passes. */
  HiddenColumns note(HiddenColumns now, Set<TableId> present) {
    boolean displaced =
        forebears(now, present).stream()
            .anyMatch(old -> old.everDisplaced() || new RenameDetector(old, now).displaceHidden());
    return new HiddenColumns(now.table(), now.identity(), displaced, now.columns());
  }

  /**
   * What to remember of a table that is in doubt, if its own entry does not keep it so. The table
   * that the doubt came from may be dropped, so this one is noted as having had the hidden columns.
   */
  static Optional<HiddenColumns> noteOfDoubts(HiddenColumns now, List<Doubt> doubts) {
    List<Known> columns = new ArrayList<>(now.columns());
    for (Doubt doubt : doubts) {
      String trait = columns.get(doubt.place()).traitHash();
      Known old = doubt.hidden();
      columns.set(doubt.place(), new Known(old.nameHash(), trait, true, old.name()));
    }
    return doubts.stream().allMatch(doubt -> doubt.earlier().table().equals(now.table()))
        ? Optional.empty()
        : Optional.of(new HiddenColumns(now.table(), now.identity(), true, columns));
  }

  /** The tables that this one may be: by name, by id, or by its likeness to one that went. */
  private List<HiddenColumns> forebears(HiddenColumns now, Set<TableId> present) {
    return memory.values().stream()
        .filter(
            earlier ->
                earlier.table().equals(now.table())
                    || (!now.identity().isEmpty() && earlier.identity().equals(now.identity()))
                    || (isNew(now.table())
                        && !isNew(earlier.table())
                        && !present.contains(earlier.table())
                        && new RenameDetector(earlier, now).resemble()))
        .toList();
  }

  /**
   * For the hash of each name that is hidden in a table which has been captured, one such table.
   */
  Map<String, TableId> hiddenNames(Collection<HiddenColumns> notes) {
    Map<TableId, HiddenColumns> tables = new LinkedHashMap<>(memory);
    notes.stream()
        .filter(note -> !isNew(note.table()))
        .forEach(note -> tables.put(note.table(), note));
    Map<String, TableId> hidden = new HashMap<>();
    for (HiddenColumns table : tables.values()) {
      table.columns().stream()
          .filter(Known::hidden)
          .forEach(column -> hidden.putIfAbsent(column.nameHash(), table.table()));
    }
    return hidden;
  }

  /**
   * Ends a check of the catalog, and returns all that is remembered.
   *
   * @param listed the tables that passed it, and those that are held
   */
  List<HiddenColumns> remember(
      Collection<HiddenColumns> notes, Set<TableId> passed, Set<TableId> listed) {
    captured.retainAll(listed);
    captured.addAll(passed);
    for (HiddenColumns note : notes) {
      memory.remove(note.table());
      if (note.everDisplaced() || note.columns().stream().anyMatch(Known::hidden)) {
        memory.put(note.table(), note);
      }
    }
    List<TableId> absent =
        memory.keySet().stream().filter(table -> !listed.contains(table)).toList();
    absent.subList(0, Math.max(0, absent.size() - MOST_ABSENT)).forEach(memory::remove);
    return List.copyOf(memory.values());
  }
}
