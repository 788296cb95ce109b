package io.rowtide.smt.expression;

import dev.cel.common.types.SimpleType;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.smt.event.Plan;
import io.rowtide.smt.event.Planner;
import io.rowtide.smt.event.Rules;
import io.rowtide.smt.event.Stop;
import io.rowtide.smt.event.Table;
import java.util.List;

/** Holds each table to all of the conditions that match it. */
public record Filtering(List<Rule<Expression>> rules) implements Planner {
  @Override
  public List<ColumnSelector> selectors() {
    return Rules.selectors(rules);
  }

  @Override
  public Plan plan(Table table) {
    List<Program> conditions =
        rules.stream()
            .filter(rule -> !table.keyOnly() && rule.selector().matches(table.id()))
            .map(rule -> condition(table, rule.action()))
            .toList();
    return conditions.isEmpty()
        ? Plan.none(table)
        : Plan.sifting(table, new RowSieve(table, conditions));
  }

  private static Program condition(Table table, Expression expression) {
    Program program = expression.bind(table, "The filter of " + table.id());
    if (program.type().kind() != SimpleType.BOOL.kind()) {
      throw new Stop(
          "%s gives a %s. Make it a condition, which is true or false."
              .formatted(program.purpose(), program.type().name()));
    }
    return program;
  }
}
