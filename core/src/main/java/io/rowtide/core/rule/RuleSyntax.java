package io.rowtide.core.rule;

import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads lists of rules. Each method throws {@link IllegalArgumentException} with what to write. */
public final class RuleSyntax {
  /** A string in an expression. */
  public static final String STRING =
      "(?:\\b[rR](?:'[^']*+'|\"[^\"]*+\")|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")";

  private static final int LONGEST = 100_000;
  private static final String PART = ColumnSelector.PART;
  private static final String COLUMNS = "(" + PART + "(?:\\." + PART + "){1,2})";
  private static final String TABLES = "(" + PART + "(?:\\." + PART + ")?)";
  private static final String COMMA = "\\h*+(?:[,\\r\\n][\\s,]*+|$)";
  private static final String ACTION = "\\h*+:((?:\"[^\"]*+\"|\\([^)]*+\\)|[^\"(,\\r\\n]++)++)";
  private static final String EXPRESSION =
      "\\s*+:((?:" + STRING + "|`[^`]*+`|[^'\"`;])++)(?:;[\\s;]*+|$)";

  private RuleSyntax() {}

  /** Columns, with commas or line breaks between. */
  public static List<ColumnSelector> columns(String text) {
    return entries(text, COLUMNS + COMMA, "<table>.<column>, with commas between").stream()
        .map(entry -> ColumnSelector.ofColumns(entry.group(1)))
        .toList();
  }

  /** Columns that each have a colon and an action, with commas or line breaks between. */
  public static <T> List<Rule<T>> actions(String text, String example, Function<String, T> action) {
    String form = "rules such as %s, with commas between".formatted(example);
    return rules(entries(text, COLUMNS + ACTION + COMMA, form), ColumnSelector::ofColumns, action);
  }

  /** Columns, not globs, that each have a colon and an expression, with semicolons between. */
  public static <T> List<Rule<T>> columnExpressions(String text, Function<String, T> expression) {
    String form = "<table>.<column>: <expression>, with semicolons between";
    List<Rule<T>> rules =
        rules(entries(text, COLUMNS + EXPRESSION, form), ColumnSelector::ofColumns, expression);
    rules.forEach(rule -> rule.selector().columnName());
    return rules;
  }

  /** Tables that each have a colon and an expression, with semicolons between. */
  public static <T> List<Rule<T>> tableExpressions(String text, Function<String, T> expression) {
    String form = "<table>: <expression>, with semicolons between";
    return rules(entries(text, TABLES + EXPRESSION, form), ColumnSelector::ofTables, expression);
  }

  private static <T> List<Rule<T>> rules(
      List<MatchResult> entries,
      Function<String, ColumnSelector> selector,
      Function<String, T> action) {
    return entries.stream()
        .map(
            entry ->
                new Rule<>(selector.apply(entry.group(1)), action.apply(entry.group(2).strip())))
        .toList();
  }

  private static List<MatchResult> entries(String typed, String pattern, String form) {
    if (typed.length() > LONGEST) {
      throw new IllegalArgumentException(
          "Write at most %s characters. Use globs, or several transforms.".formatted(LONGEST));
    }
    String text = typed.replaceFirst("^[\\uFEFF\\s]+", "");
    List<MatchResult> entries =
        Pattern.compile("\\G[\\s,]*+" + pattern).matcher(text).results().toList();
    int end = entries.isEmpty() ? 0 : entries.get(entries.size() - 1).end();
    if (end < text.length() || (entries.isEmpty() && !typed.isEmpty())) {
      throw new IllegalArgumentException(
          "Cannot read '%s'. Write %s. A table may have its schema before it, and * matches any name. Put a name that holds spaces or signs in double quotes."
              .formatted(text.substring(end).split("[,;\\r\\n]", -1)[0].strip(), form));
    }
    return entries;
  }
}
