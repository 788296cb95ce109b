package io.rowtide.smt.event;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Typos;
import java.util.List;

/** Stops a transform whose rules do not fit a table, and so might leave a secret in the clear. */
final class RuleChecks {
  private RuleChecks() {}

  /** Stops for a rule that names the table and finds no column: that may have been renamed. */
  static void requireColumns(TransformRules rules, InputTable table) {
    List<Rule> missing = rules.missingColumns(table.id(), table.names());
    if (!table.keyOnly() && !missing.isEmpty()) {
      throw new FatalTransformError(
          "%s names %s, but %s has no such column. Its columns are %s. Correct the rule. If the column was renamed or dropped, older events may still come, so give each name that it has had a rule with * for the table."
              .formatted(
                  rules.type().simpleName(), missing.get(0).selector(), table.id(), table.names()));
    }
  }

  /**
   * Stops for a column in the clear that a hiding rule names in another table, or misses by a
   * letter. A transform cannot know which tables will come, so this is its only sign of a typo.
   */
  static void refuseNearMisses(TransformRules rules, InputTable table) {
    for (InputColumn column : table.columns()) {
      boolean decided =
          column.ruleIn(rules).isPresent()
              || column.isDroppedBy(rules)
              || (column.isRowId() && rules.type() == TransformType.MASK);
      if (!decided) {
        rules.all().stream()
            .filter(rules::hides)
            .forEach(rule -> refuseNearMiss(rules.type(), rule.selector(), table, column));
      }
    }
  }

  private static void refuseNearMiss(
      TransformType type, ColumnSelector selector, InputTable table, InputColumn column) {
    boolean misspelt =
        selector.namesColumn()
            && selector.matches(table.id())
            && Typos.isTypo(selector.columnName(), column.name())
            && table.names().stream().noneMatch(selector::matchesColumn);
    if (misspelt || selector.matchesElsewhere(table.id(), column.name())) {
      throw new FatalTransformError(
          "%s would leave %s in the clear, since its rule for %s %s. Correct that rule, or add one for this column. If it is no secret, %s."
              .formatted(
                  type.simpleName(),
                  column,
                  selector,
                  misspelt
                      ? "nearly names it, but matches no column there"
                      : "does not match that table",
                  type == TransformType.MASK
                      ? "add the rule %s:keep".formatted(column)
                      : "add %s.* to columns".formatted(table.id())));
    }
  }
}
