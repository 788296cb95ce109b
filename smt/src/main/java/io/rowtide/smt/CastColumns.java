package io.rowtide.smt;

import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.cast.Cast;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Changes the types of columns, and never their values. */
public final class CastColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule>> RULES =
      rulesSetting(TransformType.CAST, Cast::parse)
          .doc(
              "Columns and their new types, such as *.id:bigint, orders.total:decimal(12,2). The types are %s. A value that would change holds its table."
                  .formatted(Cast.NAMES));

  public CastColumns() {
    super(TransformType.CAST, List.of(RULES));
  }

  @Override
  protected TransformPlanner planner(TransformRules rules, Settings settings) {
    return table -> TransformPlan.mapping(table, column -> cast(column, rules));
  }

  private static OutputColumn cast(InputColumn column, TransformRules rules) {
    return column
        .ruleIn(rules)
        .map(rule -> Cast.parse(rule.action()).of(column))
        .orElseGet(() -> OutputColumn.same(column));
  }
}
