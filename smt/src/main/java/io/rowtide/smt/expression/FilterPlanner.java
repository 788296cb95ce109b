package io.rowtide.smt.expression;

import dev.cel.common.types.SimpleType;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.RuleChecks;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;

/** Holds each table to all of the conditions that match it. */
public record FilterPlanner(List<Rule<Expression>> rules) implements TransformPlanner {
  @Override
  public List<ColumnSelector> selectors() {
    return RuleChecks.selectors(rules);
  }

  @Override
  public TransformPlan plan(InputTable table) {
    List<BoundExpression> conditions =
        rules.stream()
            .filter(rule -> !table.keyOnly() && rule.selector().matches(table.id()))
            .map(rule -> condition(table, rule.action()))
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
