package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Setting;
import io.rowtide.smt.cast.Cast;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.RuleChecks;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Changes the types of columns, and never their values. */
public final class CastColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule<Cast>>> RULES =
      Setting.parsed("rules", text -> RuleSyntax.actions(text, "users.id:bigint", Cast::parse))
          .doc(
              "Columns and their new types, such as *.id:bigint, orders.total:decimal(12,2). The types are %s. A value that would change stops the task."
                  .formatted(Cast.NAMES));

  public CastColumns() {
    super(List.of(RULES), settings -> new Casting(settings.get(RULES)));
  }

  private record Casting(List<Rule<Cast>> rules) implements TransformPlanner {
    @Override
    public List<ColumnSelector> selectors() {
      return RuleChecks.selectors(rules);
    }

    @Override
    public TransformPlan plan(InputTable table) {
      RuleChecks.requireColumns("CastColumns", selectors(), table);
      return TransformPlan.mapping(
          table,
          column ->
              RuleChecks.actionFor(rules, table, column)
                  .map(cast -> cast.of(column))
                  .orElseGet(() -> OutputColumn.same(column)));
    }
  }
}
