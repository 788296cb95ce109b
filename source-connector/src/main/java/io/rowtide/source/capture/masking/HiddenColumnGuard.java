package io.rowtide.source.capture.masking;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.masking.HiddenColumnMemory.Doubt;
import io.rowtide.source.capture.masking.TracedColumn.Kept;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.HiddenColumns;
import io.rowtide.source.capture.offset.HiddenColumns.Known;
import io.rowtide.source.capture.offset.RuleState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.catalog.TableColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the tables whose rows must not leave, since they have a column that may hold the values of
 * a hidden one in the clear. For one thread.
 */
public final class HiddenColumnGuard {
  private record Checked(TableColumns columns, TracedTable trace, HiddenColumns described) {
    TableId id() {
      return columns.table();
    }
  }

  private final Settings settings;
  private final TransformSequence chain;
  private final HiddenColumnMemory memory;

  /** The tables that passed the last check. */
  private Map<TableId, Checked> checked = Map.of();

  private RuleState state;
  private boolean rulesChanged;

  public HiddenColumnGuard(Settings settings, Checkpoint from) {
    this.settings = settings;
    chain = new TransformSequence(settings);
    state = from.rules();
    memory = new HiddenColumnMemory(from);
  }

  public RuleState state() {
    return state;
  }

  /** Comes before each {@link #check}, with the faults of the tables that the catalog refuses. */
  public void requireNoIdleRule(
      List<TableColumns> catalog, List<Fault> holds, IdleRuleCheck.ColumnLookup lookup)
      throws SQLException {
    if (state.digest().isEmpty()) {
      IdleRuleCheck.run(settings, catalog, holds, lookup).forEach(memory::noteUnseen);
    }
  }

  /**
   * Takes each check of the catalog, before any row of it is sent. Returns the faults of the tables
   * that must be held. Every later check finds those again until they are settled, in any task.
   *
   * @param listed its tables, and those that it lacks which may be back
   */
  public List<Fault> check(List<TableColumns> catalog, Set<TableId> listed) {
    if (state.digest().isEmpty() && catalog.isEmpty() && !listed.isEmpty()) {
      return List.of();
    }
    Map<TableId, Checked> latest = new LinkedHashMap<>();
    List<Checked> changed = new ArrayList<>();
    for (TableColumns table : catalog) {
      Checked known = checked.get(table.table());
      if (known == null || !known.columns().equals(table)) {
        known = trace(table);
        changed.add(known);
      }
      latest.put(table.table(), known);
    }

    Map<Checked, List<Doubt>> doubts = doubts(changed, latest.keySet());
    List<Fault> faults = new ArrayList<>();
    List<HiddenColumns> notes = new ArrayList<>();
    doubts.forEach((table, own) -> own.forEach(doubt -> faults.add(fault(table, doubt))));
    changed.removeIf(doubts::containsKey);
    changed.forEach(table -> notes.add(memory.note(table.described(), latest.keySet())));
    List<Checked> joining = changed.stream().filter(table -> memory.isNew(table.id())).toList();
    if (!joining.isEmpty()) {
      Map<String, TableId> hidden = memory.hiddenNames(notes);
      joining.forEach(table -> checkJoining(table, hidden, faults));
    }
    changed.stream()
        .map(Checked::id)
        .filter(memory::isUnseen)
        .forEach(id -> IdleRuleCheck.recheck(settings, catalog, id).ifPresent(faults::add));
    faults.forEach(fault -> latest.remove(fault.table()));
    notes.removeIf(note -> !latest.containsKey(note.table()));
    doubts.forEach(
        (table, own) ->
            HiddenColumnMemory.noteOfDoubts(table.described(), own).ifPresent(notes::add));
    checked = latest;
    String digest = chain.digest();
    rulesChanged = !state.digest().isEmpty() && !state.digest().equals(digest);
    state = new RuleState(digest, memory.remember(notes, latest.keySet(), listed));
    return faults.stream().distinct().toList();
  }

  /** A new table may be a copy of one that is in doubt, or of some of its columns. */
  private Map<Checked, List<Doubt>> doubts(List<Checked> changed, Set<TableId> catalog) {
    Set<TableId> present = new HashSet<>(catalog);
    Map<Checked, List<Doubt>> found = new LinkedHashMap<>();
    Map<String, Doubt> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    do {
      for (Checked table : changed) {
        List<TracedColumn> columns = table.trace().sourceColumns();
        List<Doubt> own = memory.doubts(table.described(), columns, present);
        if (own.isEmpty() && memory.isNew(table.id())) {
          own = namesakes(columns, byName);
        }
        if (!own.isEmpty()) {
          found.put(table, own);
          own.forEach(doubt -> byName.putIfAbsent(columns.get(doubt.place()).firstName, doubt));
        }
      }
    } while (present.removeAll(found.keySet().stream().map(Checked::id).toList()));
    return found;
  }

  private static List<Doubt> namesakes(List<TracedColumn> columns, Map<String, Doubt> doubted) {
    List<Doubt> doubts = new ArrayList<>();
    for (int place = 0; place < columns.size(); place++) {
      Doubt other = doubted.get(columns.get(place).firstName);
      if (other != null && columns.get(place).isClearWithout(Kept.BY_NAME)) {
        doubts.add(new Doubt(other.earlier(), other.hidden(), place));
      }
    }
    return doubts;
  }

  /**
   * A rule that names its column is known from the config. This also finds those that an allow-list
   * hides.
   */
  private void checkJoining(Checked table, Map<String, TableId> hidden, List<Fault> faults) {
    TableId id = table.id();
    for (TracedColumn column : table.trace().sourceColumns()) {
      String name = column.firstName;
      TableId other =
          Known.spellings(name).map(hidden::get).filter(Objects::nonNull).findFirst().orElse(id);
      if (!other.equals(id) && column.isClearWithout(Kept.WITH_ITS_TABLE)) {
        faults.add(
            fault(id, name, "the table is new, and %s is hidden in %s".formatted(name, other)));
      }
    }
  }

  private Fault fault(Checked table, Doubt doubt) {
    String name = table.columns().names().get(doubt.place());
    TableId earlier = doubt.earlier().table();
    String old =
        doubt.hidden().name().isEmpty()
            ? "a column of " + earlier
            : earlier + "." + doubt.hidden().name();
    return fault(
        table.id(),
        name,
        "%s was hidden, and %s may be that column under a new name".formatted(old, name));
  }

  private Fault fault(TableId table, String column, String doubt) {
    return TracedTable.fault(settings, table, column, doubt + ". No row with it has been sent.");
  }

  private Checked trace(TableColumns table) {
    TracedTable trace = chain.trace(table.table(), table.names(), table.key());
    List<String> hiddenNames = trace.hiddenNames();
    List<Known> columns = new ArrayList<>();
    int named = 0;
    for (TableColumns.Entry column : table.columns()) {
      boolean hidden = hiddenNames.contains(column.name());
      named += hidden ? 1 : 0;
      columns.add(
          Known.of(
              column.name(), column.trait(), hidden, hidden && named <= HiddenColumns.MOST_NAMED));
    }
    return new Checked(
        table, trace, new HiddenColumns(table.table(), table.identity(), false, columns));
  }

  public boolean hasPassed(TableId table) {
    return checked.containsKey(table);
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
    if (table == null || !memory.has(logged.table())) {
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
