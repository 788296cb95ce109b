package io.rowtide.source.catalog;

import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.Selector;
import io.rowtide.core.rule.Syntax;
import io.rowtide.core.rule.Transform;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds the rules of a source's transforms to its tables. A transform sees only the tables that
 * come, so to it a rule for a misspelt one is just idle, and what that was to hide gets through.
 */
final class TransformSlips {
  private static final String RULES = "rules";
  private static final String LOG_RECORDS = "errors.log.include.messages";

  private final List<TableId> captured;
  private final Problems problems;

  /** The columns that may reach the next transform, for the tables where that is known. */
  private final Map<TableId, List<String>> columns;

  private TransformSlips(
      List<TableId> captured, Map<TableId, List<String>> columns, Problems problems) {
    this.captured = captured;
    this.columns = new HashMap<>(columns);
    this.problems = problems;
  }

  static void check(
      Settings settings,
      List<TableId> captured,
      Map<TableId, List<String>> columns,
      Problems problems) {
    if (!captured.isEmpty()) {
      Transform.chainOf(settings).forEach(new TransformSlips(captured, columns, problems)::follow);
    }
    if (!Transform.masksOf(settings).isEmpty()
        && settings.connectSetting("errors.log.enable").equalsIgnoreCase("true")
        && settings.connectSetting(LOG_RECORDS).equalsIgnoreCase("true")) {
      problems.add(
          LOG_RECORDS,
          "When a converter or another transform fails, Connect logs the record as it was before Mask. Remove %s."
              .formatted(LOG_RECORDS));
    }
  }

  private void follow(Transform transform) {
    try {
      switch (transform.type()) {
        case "Mask", "CastColumns" -> checkColumns(transform, RULES, selectors(actions(transform)));
        case "SelectColumns" -> {
          for (String setting : List.of("columns", "columns.exclude")) {
            checkColumns(transform, setting, Syntax.columns(transform.get(setting)));
          }
        }
        case "RenameColumns" -> rename(transform);
        case "ComputeColumns" -> compute(transform);
        case "FilterRows" ->
            checkTables(
                transform,
                RULES,
                selectors(Syntax.tableExpressions(transform.get(RULES), Function.identity())));
        case "ChangeColumns" -> {}
        // Another's transform may do anything to the columns.
        default -> columns.clear();
      }
    } catch (IllegalArgumentException reportedByTheTransform) {
      columns.clear();
    }
  }

  private void rename(Transform transform) {
    List<Rule<String>> rules = actions(transform);
    checkColumns(transform, RULES, selectors(rules));
    boolean always = transform.get("predicate").isEmpty();
    columns.replaceAll(
        (table, names) ->
            names.stream().flatMap(name -> namesAfter(rules, table, name, always)).toList());
  }

  private static Stream<String> namesAfter(
      List<Rule<String>> rules, TableId table, String name, boolean always) {
    List<String> renamed =
        rules.stream()
            .filter(rule -> rule.selector().matches(table, name))
            .map(rule -> Selector.name(rule.action()))
            .toList();
    return always && !renamed.isEmpty()
        ? renamed.stream()
        : Stream.concat(Stream.of(name), renamed.stream());
  }

  private void compute(Transform transform) {
    List<Selector> results =
        selectors(Syntax.columnExpressions(transform.get(RULES), Function.identity()));
    checkTables(transform, RULES, results);
    columns.replaceAll(
        (table, names) ->
            Stream.concat(
                    names.stream(),
                    results.stream().filter(each -> each.matches(table)).map(Selector::columnName))
                .distinct()
                .toList());
  }

  private void checkTables(Transform transform, String setting, List<Selector> selectors) {
    for (Selector selector : selectors) {
      if (captured.stream().noneMatch(selector::matches)) {
        problems.add(
            transform.key(setting),
            "%s names %s, which matches no captured table, and so would do nothing. There are, for example: %s. Correct it; for a table that is yet to come, write * as the table."
                .formatted(
                    transform.type(),
                    selector,
                    captured.stream().limit(5).map(TablePattern::naming).toList()));
      }
    }
  }

  private void checkColumns(Transform transform, String setting, List<Selector> selectors) {
    checkTables(transform, setting, selectors);
    for (Selector selector : selectors) {
      columns.forEach(
          (table, names) -> {
            if (selector.namesTable()
                && selector.matches(table)
                && names.stream().noneMatch(selector::matchesColumn)) {
              problems.add(
                  transform.key(setting),
                  "%s names %s, but %s reaches it with no such column, only with %s. Correct the rule."
                      .formatted(transform.type(), selector, table, names));
            }
          });
    }
  }

  private static List<Rule<String>> actions(Transform transform) {
    return Syntax.actions(transform.get(RULES), "", Function.identity());
  }

  private static List<Selector> selectors(List<Rule<String>> rules) {
    return rules.stream().map(Rule::selector).toList();
  }
}
