package io.rowtide.source.capture.masking;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.masking.TracedColumn.Kept;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.HiddenColumns;
import io.rowtide.source.capture.offset.HiddenColumns.Known;
import io.rowtide.source.capture.offset.RuleState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Remembers which columns were hidden, and stops the task before any table's rows leave with a
 * column that may hold their values in the clear. For one thread.
 */
public final class HiddenColumnGuard {
  /** Of the tables that are no longer captured, so many are remembered in case they come back. */
  private static final int MOST_ABSENT = 200;

  private record Checked(TableColumns columns, TracedTable trace) {}

  private final Settings settings;
  private final TransformSequence chain;
  private final Map<TableId, HiddenColumns> memory = new LinkedHashMap<>();
  private final Set<TableId> captured = new HashSet<>();
  private Map<TableId, Checked> checked = Map.of();
  private RuleState state;
  private boolean rulesChanged;

  public HiddenColumnGuard(Settings settings, Checkpoint from) {
    this.settings = settings;
    chain = new TransformSequence(settings);
    state = from.rules();
    state.hidden().forEach(table -> memory.put(table.table(), table));
    from.tables().forEach(table -> captured.add(table.table()));
  }

  public RuleState state() {
    return state;
  }

  /**
   * Takes each check of the catalog, before any row of it is sent.
   *
   * @param partial whether tables are missing that may be back shortly
   */
  public void check(List<TableColumns> catalog, boolean partial) {
    Problems problems = new Problems();
    // With no memory, a rule that has come to match nothing is the only sign of a rename.
    if (state.digest().isEmpty() && !partial) {
      RuleValidator.of(settings, catalog).checkHiding(problems);
    }
    Map<TableId, Checked> latest = new LinkedHashMap<>();
    List<Checked> changed = new ArrayList<>();
    for (TableColumns table : catalog) {
      Checked known = checked.get(table.table());
      if (known == null || !known.columns().equals(table)) {
        known = new Checked(table, chain.trace(table.table(), table.names(), table.key()));
        changed.add(known);
      }
      latest.put(table.table(), known);
    }
    List<HiddenColumns> notes = new ArrayList<>();
    changed.forEach(table -> notes.add(checkRenames(table, latest.keySet(), problems)));
    List<Checked> joining =
        changed.stream()
            .filter(table -> !captured.isEmpty() && !captured.contains(table.columns().table()))
            .toList();
    if (!joining.isEmpty()) {
      Map<String, TableId> hidden = hiddenNames(notes);
      joining.forEach(table -> checkJoining(table, hidden, problems));
    }
    problems.throwIfAny();
    checked = latest;
    if (!partial) {
      captured.clear();
    }
    captured.addAll(latest.keySet());
    remember(notes);
  }

  /** Returns what to remember of the table. */
  private HiddenColumns checkRenames(Checked table, Set<TableId> present, Problems problems) {
    HiddenColumns now = describe(table);
    List<TracedColumn> columns = table.trace().sourceColumns();
    boolean displaced = false;
    for (HiddenColumns earlier : memory.values()) {
      if (!mayBe(earlier, now, present)) {
        continue;
      }
      RenameDetector renames = new RenameDetector(earlier, now);
      displaced |= earlier.everDisplaced() || renames.displaceHidden();
      for (int i = 0; i < columns.size(); i++) {
        Known hidden =
            columns.get(i).isClearWithout(Kept.BY_NAME)
                ? renames.mayHoldHidden(i).orElse(null)
                : null;
        if (hidden != null) {
          String name = columns.get(i).firstName;
          String old =
              hidden.name().isEmpty()
                  ? "a column of " + earlier.table()
                  : earlier.table() + "." + hidden.name();
          String doubt =
              "%s was hidden, and %s may be that column under a new name".formatted(old, name);
          hold(problems, now.table(), name, doubt);
        }
      }
    }
    return new HiddenColumns(now.table(), now.identity(), displaced, now.columns());
  }

  /** By name, by id, or by its likeness to a table that went as it came. */
  private boolean mayBe(HiddenColumns earlier, HiddenColumns now, Set<TableId> present) {
    return earlier.table().equals(now.table())
        || (!now.identity().isEmpty() && earlier.identity().equals(now.identity()))
        || (!captured.contains(now.table())
            && captured.contains(earlier.table())
            && !present.contains(earlier.table())
            && new RenameDetector(earlier, now).resemble());
  }

  /**
   * A rule that names its column is known from the config. This also finds those that an allow-list
   * hides.
   */
  private void checkJoining(Checked table, Map<String, TableId> hidden, Problems problems) {
    TableId id = table.columns().table();
    for (TracedColumn column : table.trace().sourceColumns()) {
      String name = column.firstName;
      TableId other =
          Known.spellings(name).map(hidden::get).filter(Objects::nonNull).findFirst().orElse(id);
      if (!other.equals(id) && column.isClearWithout(Kept.WITH_ITS_TABLE)) {
        hold(problems, id, name, "the table is new, and %s is hidden in %s".formatted(name, other));
      }
    }
  }

  /**
   * For the hash of each name that is hidden in a table which has been captured, one such table.
   */
  private Map<String, TableId> hiddenNames(List<HiddenColumns> notes) {
    Map<TableId, HiddenColumns> tables = new LinkedHashMap<>(memory);
    notes.stream()
        .filter(note -> captured.contains(note.table()))
        .forEach(note -> tables.put(note.table(), note));
    Map<String, TableId> hidden = new HashMap<>();
    for (HiddenColumns table : tables.values()) {
      table.columns().stream()
          .filter(Known::hidden)
          .forEach(column -> hidden.putIfAbsent(column.nameHash(), table.table()));
    }
    return hidden;
  }

  private static void hold(Problems problems, TableId table, String column, String doubt) {
    TableSelection.refuse(
        problems,
        SourceSettings.TABLES.key(),
        table,
        "%s. No row with it has been sent. %s".formatted(doubt, TracedTable.remedy(table, column)));
  }

  private static HiddenColumns describe(Checked table) {
    List<String> hiddenNames = table.trace().hiddenNames();
    List<Known> columns = new ArrayList<>();
    int named = 0;
    for (TableColumns.Entry column : table.columns().columns()) {
      boolean hidden = hiddenNames.contains(column.name());
      named += hidden ? 1 : 0;
      columns.add(
          Known.of(
              column.name(), column.trait(), hidden, hidden && named <= HiddenColumns.MOST_NAMED));
    }
    return new HiddenColumns(table.columns().table(), table.columns().identity(), false, columns);
  }

  private void remember(List<HiddenColumns> notes) {
    for (HiddenColumns note : notes) {
      memory.remove(note.table());
      if (note.everDisplaced() || note.columns().stream().anyMatch(Known::hidden)) {
        memory.put(note.table(), note);
      }
    }
    List<TableId> absent =
        memory.keySet().stream().filter(table -> !captured.contains(table)).toList();
    absent.subList(0, Math.max(0, absent.size() - MOST_ABSENT)).forEach(memory::remove);
    String digest = chain.digest();
    rulesChanged = !state.digest().isEmpty() && !state.digest().equals(digest);
    state = new RuleState(digest, List.copyOf(memory.values()));
  }

  /** What the transforms do to a table of the last check. */
  public String transformsOf(TableId table) {
    return Objects.requireNonNull(checked.get(table)).trace().digest();
  }

  /**
   * Whether the last check found that new transforms make something else of a table's rows. A new
   * column alone does not.
   */
  public boolean transformsChanged(TableState table) {
    return rulesChanged && !table.digests().transforms().equals(transformsOf(table.table()));
  }

  /**
   * Whether a logged change may be sent. It has the columns of its own time, which no check of the
   * catalog may have seen.
   */
  public boolean allows(Shape logged) {

    Checked table = checked.get(logged.table());
    if (table == null || !memory.containsKey(logged.table())) {
      return true;
    }
    List<String> now = table.columns().names();
    List<String> then = logged.columns().stream().map(Column::name).toList();
    if (!then.stream()
        .filter(now::contains)
        .toList()
        .equals(now.stream().filter(then::contains).toList())) {
      return false;
    }
    return chain.trace(logged.table(), then, logged.keyNames()).sourceColumns().stream()
        .noneMatch(
            column -> !now.contains(column.firstName) && column.isClearWithout(Kept.BY_NAME));
  }
}
