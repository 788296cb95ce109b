package io.rowtide.core.rule;

import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What one transform does to a table's columns. The transforms act on these answers, and the
 * connectors check the same answers, so a column that is taken to be hidden is hidden.
 */
public record TransformRules(TransformType type, List<Rule> all) {
  private static final String KEEP = "keep";
  private static final String DROP = "drop";
  private static final String HASH = "hash";

  /** The masks, from the one that reveals least. */
  private static final List<String> MASKS = List.of("null", "fixed", HASH, "last", KEEP);

  /**
   * Reads the rules from the transform's own settings. The transform itself checks each mask, type
   * and expression.
   *
   * @param settings gives the empty text for a key that is not set
   * @throws IllegalArgumentException if the rules cannot be read
   */
  public static TransformRules parse(TransformType type, UnaryOperator<String> settings) {
    List<Rule> rules = new ArrayList<>();
    for (String setting : type.ruleSettings()) {
      for (Rule typed : type.syntax().parse(settings.apply(setting))) {
        rules.add(new Rule(typed.selector(), action(type, setting, typed.action())));
      }
    }
    return new TransformRules(type, List.copyOf(rules));
  }

  private static String action(TransformType type, String setting, String typed) {
    return switch (type) {
      case MASK -> typed.contains("(") ? typed : typed.toLowerCase(Locale.ROOT);
      case SELECT -> setting.equals(TransformType.COLUMNS) ? KEEP : DROP;
      case RENAME -> ColumnSelector.name(typed);
      default -> typed;
    };
  }

  public List<ColumnSelector> selectors() {
    return all.stream().map(Rule::selector).toList();
  }

  public List<Rule> forTable(TableId table) {
    return all.stream().filter(rule -> rule.selector().matches(table)).toList();
  }

  /** Whether a rule masks or drops its columns. */
  public boolean hides(Rule rule) {
    return type.canHide() && !keeps(rule);
  }

  /** Whether a rule says that its columns are meant to be in the clear. */
  public boolean keeps(Rule rule) {
    return type.canHide() && rule.action().equals(KEEP);
  }

  /** Whether what a rule makes of a value depends on the transform's secret. */
  public boolean hashes(Rule rule) {
    return type == TransformType.MASK && rule.action().equals(HASH);
  }

  public boolean hidesIn(TableId table) {
    return forTable(table).stream().anyMatch(this::hides);
  }

  /** With the other cells in hand, a row's id would confirm a guess at a masked cell. */
  public boolean hashesRowId(TableId table) {
    return type == TransformType.MASK && hidesIn(table);
  }

  /**
   * The rule that decides a column, under any of its names. An exclusion beats any list of columns
   * to keep. Otherwise the most exact rule wins, then the mask that reveals least, then the first.
   */
  public Optional<Rule> ruleFor(TableId table, List<String> names) {
    return all.stream()
        .filter(rule -> names.stream().anyMatch(name -> rule.selector().matches(table, name)))
        .min(
            Comparator.comparing((Rule rule) -> type == TransformType.SELECT && keeps(rule))
                .thenComparingInt(rule -> -rule.selector().exactness())
                .thenComparingInt(this::revealed));
  }

  private int revealed(Rule rule) {
    return type == TransformType.MASK
        ? MASKS.indexOf(rule.action().toLowerCase(Locale.ROOT).split("[\\h(]", 2)[0])
        : 0;
  }

  /**
   * Whether a column is excluded, or is outside the key and missing from a list of those to keep.
   */
  public boolean drops(TableId table, List<String> names, boolean inKey) {
    return type == TransformType.SELECT
        && ruleFor(table, names)
            .map(this::hides)
            .orElseGet(() -> !inKey && forTable(table).stream().anyMatch(this::keeps));
  }

  /** Whether a column outside the key is masked or dropped, under any of its names. */
  public boolean wouldHide(TableId table, List<String> names) {
    return drops(table, names, false) || ruleFor(table, names).filter(this::hides).isPresent();
  }

  /** The rules that add a column to a table that has these, since they replace none of them. */
  public List<Rule> additions(TableId table, List<String> names) {
    return type == TransformType.COMPUTE ? matchingNone(table, names) : List.of();
  }

  /** The rules that name a table, and match none of its columns. One may have been renamed. */
  public List<Rule> missingColumns(TableId table, List<String> names) {
    return matchingNone(table, names).stream()
        .filter(rule -> type != TransformType.COMPUTE && rule.selector().namesTable())
        .toList();
  }

  /** The rules for a table that match none of these columns. */
  public List<Rule> matchingNone(TableId table, Collection<String> names) {
    return forTable(table).stream()
        .filter(rule -> names.stream().noneMatch(rule.selector()::matchesColumn))
        .toList();
  }

  /** Whether a rule bears on more than the columns that it matches. */
  public boolean affectsWholeRow(Rule rule) {
    return type.hasExpressions() || (type == TransformType.SELECT && keeps(rule));
  }

  /** A rule that keeps a column changes nothing, unless the column would otherwise be hidden. */
  public boolean hasEffect(Rule rule, TableId table) {
    if (!keeps(rule)) {
      return true;
    }
    Stream<Rule> others = forTable(table).stream();
    if (type == TransformType.SELECT) {
      return others.noneMatch(other -> keeps(other) && other.selector().toString().endsWith(".*"));
    }
    ColumnSelector kept = rule.selector();
    return others.anyMatch(
        other ->
            hides(other)
                && (!kept.namesColumn() || other.selector().matchesColumn(kept.columnName())));
  }

  /** The transform's setting that holds a rule. */
  public String settingOf(Rule rule) {
    if (type != TransformType.SELECT) {
      return TransformType.RULES;
    }
    return keeps(rule) ? TransformType.COLUMNS : TransformType.COLUMNS_EXCLUDE;
  }
}
