package io.rowtide.smt.event;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.type.ColumnType;
import java.util.List;
import java.util.Optional;

/**
 * A column as it reaches a transform.
 *
 * @param index its cell in a row
 */
public record InputColumn(TableId table, int index, String name, ColumnType type, boolean inKey) {
  /** Whether it is the key that query capture gives a table with none: a hash of all its cells. */
  public boolean isRowId() {
    return name.equals(Column.ROW_ID);
  }

  /** The rule that decides this column, if any matches it. */
  public Optional<Rule> ruleIn(TransformRules rules) {
    return rules.ruleFor(table, List.of(name));
  }

  public boolean isDroppedBy(TransformRules rules) {
    return rules.drops(table, List.of(name), inKey);
  }

  @Override
  public String toString() {
    return table + "." + name;
  }
}
