package io.rowtide.smt.event;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.settings.Typos;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Applies a transform's rules to a table's columns. */
public final class RuleChecks {
  private RuleChecks() {}

  public static List<ColumnSelector> selectors(List<? extends Rule<?>> rules) {
    return rules.stream().map(rule -> rule.selector()).toList();
  }

  /** The action of the most exact rule that matches a column; of the first among equals. */
  public static <T> Optional<T> actionFor(
      List<Rule<T>> rules, InputTable table, InputColumn column) {
    return rules.stream()
        .filter(rule -> rule.selector().matches(table.id(), column.name()))
        .min(Comparator.comparingInt(rule -> -rule.selector().exactness()))
        .map(Rule::action);
  }

  /** Stops for a rule that names the table and finds no column: that may have been renamed. */
  public static void requireColumns(
      String transform, List<ColumnSelector> selectors, InputTable table) {
    List<String> names = table.columns().stream().map(InputColumn::name).toList();
    for (ColumnSelector selector : selectors) {
      if (!table.keyOnly()
          && selector.namesTable()
          && selector.matches(table.id())
          && names.stream().noneMatch(name -> selector.matches(table.id(), name))) {
        throw new FatalTransformError(
            "%s names %s, but %s has no such column. Its columns are %s. Correct the rule. If the column was renamed or dropped, older events may still come, so give each name that it has had a rule with * for the table."
                .formatted(transform, selector, table.id(), names));
      }
    }
  }

  /**
   * Stops for a column that a hiding rule names in another table, or misses by a letter. A
   * transform cannot know which tables will come, so this is its only sign of a slip.
   *
   * @param remedy how to say that the column is meant to be in the clear
   */
  public static void refuseDoubt(
      String transform,
      List<ColumnSelector> hiding,
      InputTable table,
      InputColumn column,
      String remedy) {
    for (ColumnSelector selector : hiding) {
      boolean misspelt =
          selector.namesColumn()
              && selector.matches(table.id())
              && Typos.isTypo(selector.columnName(), column.name())
              && table.columns().stream().noneMatch(other -> selector.matchesColumn(other.name()));
      if (misspelt || selector.matchesElsewhere(table.id(), column.name())) {
        throw new FatalTransformError(
            "%s would leave %s in the clear, since its rule for %s %s. Correct that rule, or add one for this column. If it is no secret, %s."
                .formatted(
                    transform,
                    column,
                    selector,
                    misspelt
                        ? "nearly names it, but matches no column there"
                        : "does not match that table",
                    remedy));
      }
    }
  }
}
