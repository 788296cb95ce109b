package io.rowtide.smt.event;

/** What is particular to a transform, once it has its settings. */
public interface TransformPlanner {
  /**
   * Depends on the table alone, so its result is kept. Throws {@link FatalTransformError} to refuse
   * the table.
   */
  TransformPlan plan(InputTable table);
}
