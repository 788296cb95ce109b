package io.rowtide.smt.event;

import io.rowtide.core.rule.ColumnSelector;
import java.util.List;
import java.util.Optional;

/** What is particular to a transform, once it has its settings. */
public interface TransformPlanner {
  /**
   * Depends on the table alone, so its result is kept. Throws {@link FatalTransformError} to refuse
   * the table.
   */
  TransformPlan plan(InputTable table);

  /** What the settings name. */
  List<ColumnSelector> selectors();

  /**
   * Throws {@link FatalTransformError} for a column that would stay in the clear, though a rule may
   * be meant for it.
   */
  default void refuseDoubts(InputTable table) {}

  /** How it masks a column, as {@link MaskHeader} has it; empty if it does not. */
  default Optional<String> labelOf(InputTable table, InputColumn column) {
    return Optional.empty();
  }
}
