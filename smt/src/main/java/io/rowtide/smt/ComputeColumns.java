package io.rowtide.smt;

import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.TransformPlanner;
import io.rowtide.smt.expression.ComputePlanner;
import io.rowtide.smt.expression.Expression;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Adds or replaces columns with the results of expressions. */
public final class ComputeColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule>> RULES =
      rulesSetting(TransformType.COMPUTE, Expression::parse)
          .doc(
              "Columns and their CEL expressions, with semicolons between, such as users.name: first + ' ' + last; users.email: email.trim().lower()");

  public ComputeColumns() {
    super(TransformType.COMPUTE, List.of(RULES));
  }

  @Override
  protected TransformPlanner planner(TransformRules rules, Settings settings) {
    return new ComputePlanner(rules);
  }
}
