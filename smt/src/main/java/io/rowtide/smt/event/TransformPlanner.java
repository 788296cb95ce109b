package io.rowtide.smt.event;

import io.rowtide.core.rule.TransformRules;
import java.util.Optional;

/** What is particular to a transform, once it has its settings. */
public interface TransformPlanner {
  TransformRules rules();

  /**
   * Depends on the table alone, so its result is kept. Throws {@link FatalTransformError} to refuse
   * the table.
   */
  TransformPlan plan(InputTable table);

  /** How it masks a column, as {@link MaskHeader} has it; empty if it does not. */
  default Optional<String> labelOf(InputColumn column) {
    return Optional.empty();
  }
}
