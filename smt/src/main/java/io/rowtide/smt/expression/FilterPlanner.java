package io.rowtide.smt.expression;

import dev.cel.common.types.SimpleType;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;

/** Holds each table to all of the conditions that match it. */
public record FilterPlanner(TransformRules rules) implements TransformPlanner {

  @Override
  public TransformPlan plan(InputTable table) {
    List<BoundExpression> conditions =
        rules.forTable(table.id()).stream()
            .filter(rule -> !table.keyOnly())
            .map(rule -> condition(table, new Expression(rule.action())))
            .toList();
    return conditions.isEmpty()
        ? TransformPlan.none(table)
        : TransformPlan.filtering(table, new RowFilter(table, conditions));
  }

  private static BoundExpression condition(InputTable table, Expression expression) {
    BoundExpression program = expression.bind(table, "The filter of " + table.id());
    if (program.type().kind() != SimpleType.BOOL.kind()) {
      throw new FatalTransformError(
          "%s gives a %s. Make it a condition, which is true or false."
              .formatted(program.purpose(), program.type().name()));
    }
    return program;
  }
}
