package io.rowtide.smt.event;

import io.rowtide.core.rule.ColumnSelector;
import java.util.List;
import java.util.Optional;

/** What is particular to a transform, once it has its settings. */
public interface Planner {
  /** Depends on the table alone, so its result is kept. Throws {@link Stop} to refuse the table. */
  Plan plan(Table table);

  /** What the settings name. */
  List<ColumnSelector> selectors();

  /**
   * Throws {@link Stop} for a column that would stay in the clear, though a rule may be meant for
   * it.
   */
  default void refuseDoubts(Table table) {}

  /** How it masks a column, as {@link MaskHeader} has it; empty if it does not. */
  default Optional<String> labelOf(Table table, Input column) {
    return Optional.empty();
  }
}
