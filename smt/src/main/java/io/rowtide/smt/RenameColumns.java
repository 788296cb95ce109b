package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Renames columns. */
public final class RenameColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule>> RULES =
      rulesSetting(TransformType.RENAME, ColumnSelector::name)
          .doc("Columns and their new names, such as users.name:full_name, *.ts:changed_at.");

  public RenameColumns() {
    super(TransformType.RENAME, List.of(RULES));
  }

  @Override
  protected TransformPlanner planner(TransformRules rules, Settings settings) {
    return table -> TransformPlan.mapping(table, column -> renamed(column, rules));
  }

  private static OutputColumn renamed(InputColumn column, TransformRules rules) {
    String name = column.ruleIn(rules).map(Rule::action).orElseGet(column::name);
    if (column.isRowId() && !name.equals(column.name())) {
      throw new FatalTransformError(
          "RenameColumns cannot rename %s: Mask knows it by that name. Remove the rule."
              .formatted(column));
    }
    return OutputColumn.renamed(column, name);
  }
}
