package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Plans the steps that write one transaction's changes. A row that cannot be is a {@link
 * BadValueException}.
 */
public final class WritePlanner {
  private final TransactionChanges changes;
  private final ColumnMappings mappings;
  private final Action patch;
  private final List<WriteStep> steps = new ArrayList<>();
  private boolean addsRow;

  /** Takes whether the mirror should have each row that the changes update. */
  public WritePlanner(TransactionChanges changes, ColumnMappings mappings, boolean hasEveryRow) {
    this.changes = changes;
    this.mappings = mappings;
    patch = hasEveryRow ? Action.PATCH_EXISTING : Action.PATCH;
  }

  /**
   * The steps, in order.
   *
   * @param firstLoad whether the mirror should lack the keys of a snapshot's rows
   * @param trusting whether to rely on new rows being absent, which is faster and fails if one is
   *     not
   */
  public List<WriteStep> plan(boolean firstLoad, boolean trusting) {
    switch (mappings.schema().mode()) {
      case MIRROR -> new LatestRows(changes, false, firstLoad).plan(this, trusting);
      case SOFT_DELETE -> new LatestRows(changes, true, firstLoad).plan(this, trusting);
      case HISTORY -> HistoryRows.plan(changes, this);
      case APPEND -> {
        AppendedRows.plan(changes, this);
        addsRow = changes.size() > 0;
      }
    }
    return steps;
  }

  /** Whether the mirror certainly has a row after the steps. */
  public boolean addsRow() {
    return addsRow;
  }

  /** The rows of a full refresh. A filter leaves deletes among its changes. */
  public Rows refreshed() {
    int[] read =
        IntStream.range(0, changes.size()).filter(each -> changes.op(each) != Op.DELETE).toArray();
    if (Arrays.stream(read).anyMatch(each -> changes.row(each).isPartial())) {
      throw new BadValueException(
          "it belongs to a full refresh, and has an unchanged cell. Check the transforms that the event passed through.");
    }
    return new SelectedRows(changes, read, mappings, false);
  }

  /** Whether the mirror has columns that the source has dropped. */
  boolean keepsColumns() {
    return !mappings.schema().kept().isEmpty();
  }

  void add(Action action, int[] selected) {
    if (selected.length > 0) {
      boolean patches = action == Action.PATCH || action == Action.PATCH_EXISTING;
      addsRow |= action == Action.INSERT || action == Action.MERGE;
      steps.add(
          new WriteStep.OfRows(action, new SelectedRows(changes, selected, mappings, patches)));
    }
  }

  /** Adds a step for each set of unchanged cells. The rows of an update must exist, if any must. */
  void patch(int[] selected, boolean updates) {
    Map<BitSet, IntStream.Builder> groups = new LinkedHashMap<>();
    for (int change : selected) {
      Row row = changes.row(change);
      BitSet unchanged = new BitSet();
      for (int i = 0; i < row.size(); i++) {
        unchanged.set(i, row.cell(i) == Unchanged.CELL);
      }
      groups.computeIfAbsent(unchanged, unused -> IntStream.builder()).add(change);
    }
    groups.values().forEach(group -> add(updates ? patch : Action.PATCH, group.build().toArray()));
  }
}
