package io.rowtide.smt;

import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.TransformPlanner;
import io.rowtide.smt.expression.Expression;
import io.rowtide.smt.expression.ExpressionFilter;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Keeps a mirror to the rows that meet a condition. */
public final class FilterRows<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule>> RULES =
      rulesSetting(TransformType.FILTER, Expression::parse)
          .doc(
              "Tables and the CEL conditions that their rows must meet, with semicolons between, such as orders: status != 'draft'; *: tenant == 7");

  public FilterRows() {
    super(TransformType.FILTER, List.of(RULES));
  }

  @Override
  protected TransformPlanner planner(TransformRules rules, Settings settings) {
    return table -> ExpressionFilter.plan(table, rules);
  }
}
