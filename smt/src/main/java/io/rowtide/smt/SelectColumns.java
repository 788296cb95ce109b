package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.smt.event.EventTransform;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Drops columns. */
public final class SelectColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<ColumnSelector>> COLUMNS =
      Setting.parsed(TransformType.COLUMNS, RuleSyntax::columns)
          .orElse("")
          .doc(
              "The columns to keep, such as users.name, users.addr_*. The key is always kept, and so is all of a table that no entry matches.");

  private static final Setting<List<ColumnSelector>> EXCLUDE =
      Setting.parsed(TransformType.COLUMNS_EXCLUDE, RuleSyntax::columns)
          .orElse("")
          .doc("The columns to drop, such as *.password, even if they are in columns.");

  public SelectColumns() {
    super(TransformType.SELECT, List.of(COLUMNS, EXCLUDE));
  }

  @Override
  protected TransformPlanner planner(TransformRules rules, Settings settings) {
    if (rules.all().isEmpty()) {
      throw new ConfigException("SelectColumns needs columns or columns.exclude. Set either.");
    }
    return table -> select(table, rules);
  }

  private static TransformPlan select(InputTable table, TransformRules rules) {
    List<OutputColumn> columns =
        table.columns().stream()
            .filter(column -> keeps(column, rules))
            .map(OutputColumn::same)
            .toList();
    if (columns.isEmpty()) {
      throw new FatalTransformError(
          "SelectColumns leaves %s no column. Keep one, or leave the table out at the source."
              .formatted(table.id()));
    }
    return TransformPlan.of(columns);
  }

  private static boolean keeps(InputColumn column, TransformRules rules) {
    boolean dropped = column.isDroppedBy(rules);
    if (dropped && column.inKey()) {
      throw new FatalTransformError(
          "SelectColumns cannot drop %s, which is in the key. Take it out of columns.exclude; to hide it, hash it with Mask."
              .formatted(column));
    }
    return !dropped;
  }
}
