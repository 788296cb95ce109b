package io.rowtide.smt;

import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Setting;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.expression.Expression;
import io.rowtide.smt.expression.FilterPlanner;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Keeps a mirror to the rows that meet a condition. */
public final class FilterRows<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule<Expression>>> RULES =
      Setting.parsed("rules", text -> RuleSyntax.tableExpressions(text, Expression::parse))
          .doc(
              "Tables and the CEL conditions that their rows must meet, with semicolons between, such as orders: status != 'draft'; *: tenant == 7");

  public FilterRows() {
    super(List.of(RULES), settings -> new FilterPlanner(settings.get(RULES)));
  }
}
