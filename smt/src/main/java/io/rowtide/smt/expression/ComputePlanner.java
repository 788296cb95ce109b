package io.rowtide.smt.expression;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.type.ColumnType;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.smt.event.InputColumn;
import io.rowtide.smt.event.InputTable;
import io.rowtide.smt.event.OutputColumn;
import io.rowtide.smt.event.TransformPlan;
import io.rowtide.smt.event.TransformPlanner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each rule's column the result of its expression, in its old place or after the others. */
public record ComputePlanner(TransformRules rules) implements TransformPlanner {

  @Override
  public TransformPlan plan(InputTable table) {
    if (table.keyOnly()) {
      return TransformPlan.none(table);
    }
    List<OutputColumn> columns = new ArrayList<>();
    for (InputColumn column : table.columns()) {
      columns.add(
          column
              .ruleIn(rules)
              .map(rule -> computed(table, column.name(), column, rule))
              .orElseGet(() -> OutputColumn.same(column)));
    }
    for (Rule rule : rules.additions(table.id(), table.names())) {
      columns.add(computed(table, rule.selector().columnName(), null, rule));
    }
    return TransformPlan.of(columns);
  }

  private static OutputColumn computed(
      InputTable table, String name, @Nullable InputColumn replaced, Rule rule) {
    if (replaced != null && replaced.inKey()) {
      throw new FatalTransformError(
          "ComputeColumns cannot replace %s, which is in the key: two rows could become one. Give the result another name."
              .formatted(replaced));
    }
    BoundExpression program =
        new Expression(rule.action()).bind(table, "The expression for " + table.id() + "." + name);
    ColumnType type =
        CelValues.columnFor(program.type())
            .orElseThrow(
                () ->
                    new FatalTransformError(
                        "%s gives a %s, which no column holds. Convert it with string(), int() or double()."
                            .formatted(program.purpose(), program.type().name())));
    return new OutputColumn(name, type, replaced, new Result(program), null);
  }

  private record Result(BoundExpression program) implements OutputColumn.Formula {
    @Override
    public @Nullable Object of(Row row) {
      return program.isUnchangedIn(row) ? Unchanged.CELL : CelValues.cellOf(program.evaluate(row));
    }

    @Override
    public List<InputColumn> inputs() {
      return program.inputs();
    }
  }
}
