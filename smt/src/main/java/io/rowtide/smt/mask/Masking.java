package io.rowtide.smt.mask;

import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.smt.cast.CellText;
import io.rowtide.smt.event.Input;
import io.rowtide.smt.event.Output;
import io.rowtide.smt.event.Plan;
import io.rowtide.smt.event.Planner;
import io.rowtide.smt.event.Rules;
import io.rowtide.smt.event.Stop;
import io.rowtide.smt.event.Table;
import io.rowtide.smt.mask.Action.Way;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Gives each column its mask. */
public final class Masking implements Planner {

  private static final ColumnType TEXT = ColumnType.of(Kind.STRING);
  private static final String STARS = "****";
  private static final Action KEEP = new Action(Way.KEEP, "");
  private static final Action HASH = new Action(Way.HASH, "");

  private final List<Rule<Action>> rules;
  private final KeyedHash hash;

  public Masking(List<Rule<Action>> rules, String secret) {
    this.rules = rules.stream().sorted(Comparator.comparing(rule -> rule.action().way())).toList();
    hash = new KeyedHash(secret);
  }

  @Override
  public List<ColumnSelector> selectors() {
    return Rules.selectors(rules);
  }

  @Override
  public Plan plan(Table table) {
    Rules.requireColumns("Mask", selectors(), table);

    return Plan.mapping(table, column -> masked(column, actionFor(table, column)));
  }

  @Override
  public void refuseDoubts(Table table) {
    List<ColumnSelector> hiding =
        Rules.selectors(rules.stream().filter(rule -> rule.action().way() != Way.KEEP).toList());
    for (Input column : table.columns()) {
      if (!column.isRowId() && Rules.actionFor(rules, table, column).isEmpty()) {
        Rules.refuseDoubt("Mask", hiding, table, column, "add the rule %s:keep".formatted(column));
      }
    }
  }

  @Override
  public Optional<String> labelOf(Table table, Input column) {
    return TextMasks.label(actionFor(table, column), hash);
  }

  /** With the other cells in hand, a row's id would confirm a guess at a masked one. */
  private Action actionFor(Table table, Input column) {
    if (column.isRowId() && rules.stream().anyMatch(rule -> masksIn(rule, table))) {
      return HASH;
    }
    return Rules.actionFor(rules, table, column).orElse(KEEP);
  }

  private static boolean masksIn(Rule<Action> rule, Table table) {
    return rule.action().way() != Way.KEEP && rule.selector().matches(table.id());
  }

  private Output masked(Input column, Action action) {
    if (column.inKey() && action.way() != Way.KEEP && action.way() != Way.HASH) {
      throw new Stop(
          "Mask would make the values of %s alike, and it is in the key, so rows would overwrite each other. Add the rule %s:hash, or %s:keep."
              .formatted(column, column, column));
    }
    return switch (action.way()) {
      case KEEP -> Output.same(column);
      case NULL -> Output.nulled(column);
      case FIXED -> Output.mapped(column, TEXT, cell -> action.argument());
      case HASH -> ofText(column, KeyedHash.TYPE, hash::of);
      case LAST -> {
        int count = Integer.parseInt(action.argument());
        yield ofText(column, TEXT, text -> last(text, count));
      }
    };
  }

  private static Output ofText(Input column, ColumnType type, UnaryOperator<String> mask) {
    ColumnType from = column.type();
    return Output.mapped(column, type, cell -> mask.apply(CellText.of(cell, from)));
  }

  /** Tells neither a value's length, nor the whole of a short one. */
  static String last(String padded, int count) {
    String text = padded.stripTrailing();
    return text.codePointCount(0, text.length()) <= count
        ? STARS
        : STARS + text.substring(text.offsetByCodePoints(text.length(), -count));
  }
}
