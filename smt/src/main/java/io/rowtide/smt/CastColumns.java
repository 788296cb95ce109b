package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Setting;
import io.rowtide.smt.cast.Cast;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.Output;
import io.rowtide.smt.event.Plan;
import io.rowtide.smt.event.Planner;
import io.rowtide.smt.event.Rules;
import io.rowtide.smt.event.Table;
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

  private record Casting(List<Rule<Cast>> rules) implements Planner {
    @Override
    public List<ColumnSelector> selectors() {
      return Rules.selectors(rules);
    }

    @Override
    public Plan plan(Table table) {
      Rules.requireColumns("CastColumns", selectors(), table);
      return Plan.mapping(
          table,
          column ->
              Rules.actionFor(rules, table, column)
                  .map(cast -> cast.of(column))
                  .orElseGet(() -> Output.same(column)));
    }
  }
}
