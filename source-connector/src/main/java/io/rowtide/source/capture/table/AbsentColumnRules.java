package io.rowtide.source.capture.table;

import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a source's masks and exclusions would hide among the columns that a table does not have. A
 * mirror may keep the old values of a dropped column, which no transform sees, so events tell it.
 */
public final class AbsentColumnRules {
  private static final String ERASE = "null";
  private static final Rule ALL = new Rule(RuleSyntax.columns("*.*").get(0), ERASE);

  private final TableId table;
  private final List<String> exclusions;
  private final List<TransformRules> steps;

  public AbsentColumnRules(Settings settings, TableId table) {
    this.table = table;
    exclusions =
        Stream.concat(
                settings.get(SourceSettings.COLUMNS_EXCLUDE).stream(),
                settings.get(SourceSettings.COLUMNS_EXCLUDE, table).stream())
            .toList();
    steps = TransformConfig.chainOf(settings).stream().map(TransformConfig::rules).toList();
  }

  /** The names in {@code columns.exclude}, whether the table has them or not. */
  public List<String> exclusions() {
    return exclusions;
  }

  /**
   * What the transforms hide besides these columns. Each text is in the syntax of a mask's rules.
   */
  public List<String> masksBesides(List<String> columns) {
    List<List<Rule>> masks = new ArrayList<>();
    for (int index = 0; index < steps.size(); index++) {
      TransformRules step = steps.get(index);
      List<Rule> rules =
          step.forTable(table).stream()
              .filter(rule -> !namesOneOf(rule.selector(), columns))
              .toList();
      switch (step.type()) {
        case MASK -> masks.add(rules.stream().allMatch(step::keeps) ? List.of() : rules);
        case SELECT -> {
          masks.add(
              rules.stream().filter(step::hides).map(rule -> erasing(rule.selector())).toList());
          masks.add(allowList(step, rules));
        }
        case RENAME -> masks.add(renamedFromHidden(rules, steps.subList(0, index)));
        default -> {}
      }
    }
    return masks.stream()
        .filter(rules -> !rules.isEmpty())
        .map(TransformType.MASK.syntax()::format)
        .toList();
  }

  private static boolean namesOneOf(ColumnSelector selector, List<String> columns) {
    return selector.namesColumn() && columns.stream().anyMatch(selector::matchesColumn);
  }

  private List<Rule> allowList(TransformRules select, List<Rule> rules) {
    List<Rule> kept = rules.stream().filter(select::keeps).toList();
    boolean hidesOthers =
        select.forTable(table).stream().anyMatch(select::keeps)
            && kept.stream().noneMatch(rule -> rule.selector().takesAllColumns());
    return hidesOthers ? Stream.concat(Stream.of(ALL), kept.stream()).toList() : List.of();
  }

  /** A mirror has a renamed column under its new name, which an earlier rule does not match. */
  private List<Rule> renamedFromHidden(List<Rule> renames, List<TransformRules> earlier) {
    List<Rule> rules = new ArrayList<>();
    for (Rule rename : renames) {
      String old = TablePattern.unquoted(rename.selector().columnText());
      if (exclusions.stream().anyMatch(old::equalsIgnoreCase)
          || earlier.stream().anyMatch(step -> step.wouldHide(table, List.of(old)))) {
        String name = '"' + rename.action().replace("\"", "\"\"") + '"';
        rules.add(erasing(RuleSyntax.columns("*." + name).get(0)));
      }
    }
    return rules;
  }

  private static Rule erasing(ColumnSelector selector) {
    return new Rule(selector, ERASE);
  }
}
