package io.rowtide.core.rule;

import io.rowtide.core.change.TableId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One transform of a connector's config, with its rules read.
 *
 * @param rules for SelectColumns, those of {@code columns} with the action {@link #KEEP}, then
 *     those of {@code columns.exclude}
 */
public record TransformStep(TransformConfig transform, Kind kind, List<Rule<String>> rules) {
  public static final String KEEP = "keep";
  private static final String DROP = "drop";
  private static final String RULES = "rules";

  public enum Kind {
    MASK,
    SELECT,
    RENAME,
    CAST,
    COMPUTE,
    FILTER,
    FLATTEN,
    /** Another's transform, which may do anything; or one whose rules it will itself refuse. */
    UNKNOWN
  }

  /** Whether a transform takes a table's rows. */
  public enum Reach {
    ALL,
    NONE,
    UNKNOWN
  }

  public static TransformStep of(TransformConfig transform) {
    try {
      String text = transform.get(RULES);
      return switch (transform.type()) {
        case "Mask" ->
            new TransformStep(
                transform, Kind.MASK, RuleSyntax.actions(text, "", TransformStep::mask));
        case "SelectColumns" ->
            new TransformStep(
                transform,
                Kind.SELECT,
                Stream.concat(
                        selected(transform, "columns", KEEP),
                        selected(transform, "columns.exclude", DROP))
                    .toList());
        case "RenameColumns" ->
            new TransformStep(
                transform, Kind.RENAME, RuleSyntax.actions(text, "", ColumnSelector::name));
        case "CastColumns" ->
            new TransformStep(
                transform, Kind.CAST, RuleSyntax.actions(text, "", Function.identity()));
        case "ComputeColumns" ->
            new TransformStep(
                transform, Kind.COMPUTE, RuleSyntax.columnExpressions(text, Function.identity()));
        case "FilterRows" ->
            new TransformStep(
                transform, Kind.FILTER, RuleSyntax.tableExpressions(text, Function.identity()));
        case "ChangeColumns" -> new TransformStep(transform, Kind.FLATTEN, List.of());
        default -> new TransformStep(transform, Kind.UNKNOWN, List.of());
      };
    } catch (IllegalArgumentException reportedByTheTransform) {
      return new TransformStep(transform, Kind.UNKNOWN, List.of());
    }
  }

  private static String mask(String action) {
    return action.contains("(") ? action : action.toLowerCase(Locale.ROOT);
  }

  private static Stream<Rule<String>> selected(
      TransformConfig transform, String setting, String action) {
    return RuleSyntax.columns(transform.get(setting)).stream()
        .map(selector -> new Rule<>(selector, action));
  }

  /**
   * Judges its predicate, if it has one. The topic is null if an earlier transform may have changed
   * that.
   */
  public Reach reach(@Nullable String topic) {
    Map<String, String> condition = transform.condition();
    String type =
        condition
            .getOrDefault("predicate.type", "")
            .replaceFirst("^org\\.apache\\.kafka\\.connect\\.transforms\\.predicates\\.", "");
    boolean negated = Boolean.parseBoolean(condition.get("negate"));
    try {
      if (condition.isEmpty() || (type.equals("RecordIsTombstone") && negated)) {
        return Reach.ALL;
      } else if (type.equals("TopicNameMatches") && topic != null) {
        return topic.matches(condition.getOrDefault("predicate.pattern", "")) != negated
            ? Reach.ALL
            : Reach.NONE;
      }
      return Reach.UNKNOWN;
    } catch (PatternSyntaxException reportedByThePredicate) {
      return Reach.UNKNOWN;
    }
  }

  public boolean hides(Rule<String> rule) {
    return (kind == Kind.MASK || kind == Kind.SELECT) && !rule.action().equals(KEEP);
  }

  /** The connector's key that holds a rule. */
  public String keyOf(Rule<String> rule) {
    return transform.key(kind != Kind.SELECT ? RULES : hides(rule) ? "columns.exclude" : "columns");
  }

  public List<Rule<String>> rulesFor(TableId table) {
    return rules.stream().filter(rule -> rule.selector().matches(table)).toList();
  }

  /**
   * The rule that decides a column, under any of its names. As in the transforms, a drop or the
   * most exact wins, and a keep loses a tie.
   */
  public Optional<Rule<String>> ruleFor(TableId table, List<String> names) {
    return rules.stream()
        .filter(rule -> names.stream().anyMatch(name -> rule.selector().matches(table, name)))
        .min(
            Comparator.comparing((Rule<String> rule) -> kind != Kind.SELECT || !hides(rule))
                .thenComparingInt(rule -> -rule.selector().exactness())
                .thenComparing(rule -> !hides(rule)));
  }
}
