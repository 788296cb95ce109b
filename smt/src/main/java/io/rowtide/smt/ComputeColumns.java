package io.rowtide.smt;

import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Setting;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.expression.ComputePlanner;
import io.rowtide.smt.expression.Expression;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Adds or replaces columns with the results of expressions. */
public final class ComputeColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule<Expression>>> RULES =
      Setting.parsed("rules", text -> RuleSyntax.columnExpressions(text, Expression::parse))
          .doc(
              "Columns and their CEL expressions, with semicolons between, such as users.name: first + ' ' + last; users.email: email.trim().lower()");

  public ComputeColumns() {
    super(List.of(RULES), settings -> new ComputePlanner(settings.get(RULES)));
  }
}
