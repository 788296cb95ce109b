package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Setting;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.Input;
import io.rowtide.smt.event.Output;
import io.rowtide.smt.event.Plan;
import io.rowtide.smt.event.Planner;
import io.rowtide.smt.event.Rules;
import io.rowtide.smt.event.Stop;
import io.rowtide.smt.event.Table;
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

  private record Renaming(List<Rule<String>> rules) implements Planner {
    @Override
    public List<ColumnSelector> selectors() {
      return Rules.selectors(rules);
    }

    @Override
    public Plan plan(Table table) {
      Rules.requireColumns("RenameColumns", selectors(), table);
      return Plan.mapping(
          table,
          column -> renamed(column, Rules.actionFor(rules, table, column).orElseGet(column::name)));
    }

    private static Output renamed(Input column, String name) {
      if (column.isRowId() && !name.equals(column.name())) {
        throw new Stop(
            "RenameColumns cannot rename %s: Mask knows it by that name. Remove the rule."
                .formatted(column));
      }
      return Output.renamed(column, name);
    }
  }
}
