package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Setting;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.RuleChecks;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Renames columns. */
public final class RenameColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<Rule<String>>> RULES =
      Setting.parsed(
              "rules",
              text -> RuleSyntax.actions(text, "users.name:full_name", ColumnSelector::name))
          .doc("Columns and their new names, such as users.name:full_name, *.ts:changed_at.");

  public RenameColumns() {
    super(List.of(RULES), settings -> new Renaming(settings.get(RULES)));
  }

  private record Renaming(List<Rule<String>> rules) implements TransformPlanner {
    @Override
    public List<ColumnSelector> selectors() {
      return RuleChecks.selectors(rules);
    }

    @Override
    public TransformPlan plan(InputTable table) {
      RuleChecks.requireColumns("RenameColumns", selectors(), table);
      return TransformPlan.mapping(
          table,
          column ->
              renamed(column, RuleChecks.actionFor(rules, table, column).orElseGet(column::name)));
    }

    private static OutputColumn renamed(InputColumn column, String name) {
      if (column.isRowId() && !name.equals(column.name())) {
        throw new FatalTransformError(
            "RenameColumns cannot rename %s: Mask knows it by that name. Remove the rule."
                .formatted(column));
      }
      return OutputColumn.renamed(column, name);
    }
  }
}
