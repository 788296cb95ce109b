package io.rowtide.smt.expression;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.type.ColumnType;
import io.rowtide.smt.event.Input;
import io.rowtide.smt.event.Output;
import io.rowtide.smt.event.Plan;
import io.rowtide.smt.event.Planner;
import io.rowtide.smt.event.Rules;
import io.rowtide.smt.event.Stop;
import io.rowtide.smt.event.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives each rule's column the result of its expression, in its old place or after the others. */
public record Computing(List<Rule<Expression>> rules) implements Planner {
  @Override
  public List<ColumnSelector> selectors() {
    return Rules.selectors(rules);
  }

  @Override
  public Plan plan(Table table) {
    if (table.keyOnly()) {
      return Plan.none(table);
    }
    List<Output> columns = new ArrayList<>();
    for (Input column : table.columns()) {
      Optional<Expression> expression = Rules.actionFor(rules, table, column);
      columns.add(
          expression.isEmpty()
              ? Output.same(column)
              : computed(table, column.name(), column, expression.get()));
    }
    for (Rule<Expression> rule : rules) {
      ColumnSelector selector = rule.selector();
      if (selector.matches(table.id())
          && table.columns().stream().noneMatch(old -> selector.matches(table.id(), old.name()))) {
        columns.add(computed(table, selector.columnName(), null, rule.action()));
      }
    }
    return Plan.of(columns);
  }

  private static Output computed(
      Table table, String name, @Nullable Input replaced, Expression expression) {
    if (replaced != null && replaced.inKey()) {
      throw new Stop(
          "ComputeColumns cannot replace %s, which is in the key: two rows could become one. Give the result another name."
              .formatted(replaced));
    }
    Program program = expression.bind(table, "The expression for " + table.id() + "." + name);
    ColumnType type =
        Values.columnFor(program.type())
            .orElseThrow(
                () ->
                    new Stop(
                        "%s gives a %s, which no column holds. Convert it with string(), int() or double()."
                            .formatted(program.purpose(), program.type().name())));
    return new Output(name, type, replaced, new Result(program));
  }

  private record Result(Program program) implements Output.Formula {
    @Override
    public @Nullable Object of(Row row) {
      return program.isUnchangedIn(row) ? Unchanged.CELL : Values.cellOf(program.evaluate(row));
    }

    @Override
    public List<Input> inputs() {
      return program.inputs();
    }
  }
}
