package io.rowtide.core.rule;

import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One of the ways in which a setting lists rules. */
public final class RuleSyntax {
  /** A string in an expression. */
  public static final String STRING =
      "(?:\\b[rR](?:'[^']*+'|\"[^\"]*+\")|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")";

  private static final int LONGEST = 100_000;
  private static final String PART = ColumnSelector.PART;
  private static final String COLUMN = "(" + PART + "(?:\\." + PART + "){1,2})";
  private static final String TABLE = "(" + PART + "(?:\\." + PART + ")?)";
  private static final String COMMA = "\\h*+(?:[,\\r\\n][\\s,]*+|$)";
  private static final String ACTION = "\\h*+:((?:\"[^\"]*+\"|\\([^)]*+\\)|[^\"(,\\r\\n]++)++)";
  private static final String EXPRESSION =
      "\\s*+:((?:" + STRING + "|`[^`]*+`|[^'\"`;])++)(?:;[\\s;]*+|$)";

  static final RuleSyntax COLUMNS =
      new RuleSyntax(
          COLUMN + COMMA, ColumnSelector::ofColumns, "<table>.<column>, with commas between");
  static final RuleSyntax COLUMN_EXPRESSIONS =
      new RuleSyntax(
          COLUMN + EXPRESSION,
          ColumnSelector::ofOneColumn,
          "<table>.<column>: <expression>, with semicolons between");
  static final RuleSyntax TABLE_EXPRESSIONS =
      new RuleSyntax(
          TABLE + EXPRESSION,
          ColumnSelector::ofTables,
          "<table>: <expression>, with semicolons between");

  private final Pattern entry;
  private final Function<String, ColumnSelector> selector;
  private final String description;

  private RuleSyntax(String entry, Function<String, ColumnSelector> selector, String description) {
    this.entry = Pattern.compile("\\G[\\s,]*+" + entry);
    this.selector = selector;
    this.description = description;
  }

  /** Columns that each have a colon and an action, with commas or line breaks between. */
  static RuleSyntax actions(String example) {
    return new RuleSyntax(
        COLUMN + ACTION + COMMA,
        ColumnSelector::ofColumns,
        "rules such as %s, with commas between".formatted(example));
  }

  /** Reads a plain list of columns, with commas or line breaks between. */
  public static List<ColumnSelector> columns(String text) {
    return COLUMNS.parse(text).stream().map(Rule::selector).toList();
  }

  /**
   * The rules, with their actions as they were typed.
   *
   * @throws IllegalArgumentException with what to write instead
   */
  public List<Rule> parse(String typed) {
    if (typed.length() > LONGEST) {
      throw new IllegalArgumentException(
          "Write at most %s characters. Use globs, or several transforms.".formatted(LONGEST));
    }
    String text = typed.replaceFirst("^[\\uFEFF\\s]+", "");
    List<MatchResult> entries = entry.matcher(text).results().toList();
    int end = entries.isEmpty() ? 0 : entries.get(entries.size() - 1).end();
    if (end < text.length() || (entries.isEmpty() && !typed.isEmpty())) {
      throw new IllegalArgumentException(
          "Cannot read '%s'. Write %s. A table may have its schema before it, and * matches any name. Put a name that holds spaces or signs in double quotes."
              .formatted(text.substring(end).split("[,;\\r\\n]", -1)[0].strip(), description));
    }
    return entries.stream().map(this::rule).toList();
  }

  private Rule rule(MatchResult found) {
    return new Rule(
        selector.apply(found.group(1)), found.groupCount() < 2 ? "" : found.group(2).strip());
  }

  /** The reverse of {@link #parse}. */
  public String format(List<Rule> rules) {
    return rules.stream()
        .map(rule -> rule.selector() + (rule.action().isEmpty() ? "" : ":" + rule.action()))
        .collect(Collectors.joining(separator()));
  }

  public String separator() {
    return entry.pattern().endsWith(EXPRESSION) ? "; " : ", ";
  }
}
