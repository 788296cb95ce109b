package io.rowtide.smt;

import io.rowtide.core.rule.ColumnSelector;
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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Drops columns. */
public final class SelectColumns<R extends ConnectRecord<R>> extends EventTransform<R> {
  private static final Setting<List<ColumnSelector>> COLUMNS =
      Setting.parsed("columns", RuleSyntax::columns)
          .orElse("")
          .doc(
              "The columns to keep, such as users.name, users.addr_*. The key is always kept, and so is all of a table that no entry matches.");

  private static final Setting<List<ColumnSelector>> EXCLUDE =
      Setting.parsed("columns.exclude", RuleSyntax::columns)
          .orElse("")
          .doc("The columns to drop, such as *.password, even if they are in columns.");

  public SelectColumns() {
    super(
        List.of(COLUMNS, EXCLUDE),
        settings -> new Selection(settings.get(COLUMNS), settings.get(EXCLUDE)));
  }

  private record Selection(List<ColumnSelector> kept, List<ColumnSelector> dropped)
      implements TransformPlanner {
    Selection {
      if (kept.isEmpty() && dropped.isEmpty()) {
        throw new ConfigException("SelectColumns needs columns or columns.exclude. Set either.");
      }
    }

    @Override
    public List<ColumnSelector> selectors() {
      return Stream.concat(kept.stream(), dropped.stream()).toList();
    }

    @Override
    public TransformPlan plan(InputTable table) {
      RuleChecks.requireColumns("SelectColumns", selectors(), table);
      List<OutputColumn> columns =
          table.columns().stream()
              .filter(column -> keeps(table, column))
              .map(OutputColumn::same)
              .toList();
      if (columns.isEmpty()) {
        throw new FatalTransformError(
            "SelectColumns leaves %s no column. Keep one, or leave the table out at the source."
                .formatted(table.id()));
      }
      return TransformPlan.of(columns);
    }

    @Override
    public void refuseDoubts(InputTable table) {
      for (InputColumn column : table.columns()) {
        if (keeps(table, column)
            && kept.stream().noneMatch(selector -> selector.matches(table.id(), column.name()))) {
          RuleChecks.refuseDoubt(
              "SelectColumns", dropped, table, column, "add %s.* to columns".formatted(table.id()));
        }
      }
    }

    private boolean keeps(InputTable table, InputColumn column) {
      Predicate<ColumnSelector> matches = selector -> selector.matches(table.id(), column.name());
      boolean excluded = dropped.stream().anyMatch(matches);
      if (excluded && column.inKey()) {
        throw new FatalTransformError(
            "SelectColumns cannot drop %s, which is in the key. Take it out of columns.exclude; to hide it, hash it with Mask."
                .formatted(column));
      }
      boolean limited = kept.stream().anyMatch(selector -> selector.matches(table.id()));
      return !excluded && (column.inKey() || !limited || kept.stream().anyMatch(matches));
    }
  }
}
