package io.rowtide.core.settings;

import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's name or a glob, as {@code <schema>.<table>}. {@code *} is any run of characters and
 * {@code ?} is one. Letter case is ignored, except in a part in double quotes, which is exact.
 */
public final class TablePattern {
  private static final String PART = "(\"(?:[^\"]++|\"\")++\"|[^\".,\\r\\n]++)";
  private static final Pattern ENTRY =
      Pattern.compile("\\G[\\s,]*+" + PART + "\\." + PART + "\\h*+(?:[,\\r\\n][\\s,]*+|$)");

  private final String schema;
  private final String name;

  private TablePattern(String schema, String name) {
    this.schema = schema.strip();
    this.name = name.strip();
  }

  /** Reads entries that commas or line breaks separate. */
  public static List<TablePattern> parseList(String text) {
    List<TablePattern> patterns = new ArrayList<>();
    Matcher entry = ENTRY.matcher(text);
    int end = 0;
    while (entry.find() && !entry.group(1).isBlank() && !entry.group(2).isBlank()) {
      patterns.add(new TablePattern(entry.group(1), entry.group(2)));
      end = entry.end();
    }
    if (end < text.length()) {
      throw new IllegalArgumentException(
          "Cannot read '%s'. Write <schema>.<table>, such as public.orders or public.*, with commas between. These are globs, not regular expressions. Put a name that holds a dot or comma in double quotes."
              .formatted(text.substring(end).split(",", -1)[0].strip()));
    }
    return patterns;
  }

  public static boolean anyMatches(List<TablePattern> patterns, TableId table) {
    return patterns.stream().anyMatch(pattern -> pattern.matches(table));
  }

  /** How a user would name exactly this table. */
  public static String naming(TableId table) {
    return naming(table.schema()) + "." + naming(table.name());
  }

  private static String naming(String part) {
    return part.matches("\\w+") ? part : '"' + part.replace("\"", "\"\"") + '"';
  }

  public boolean matches(TableId table) {
    return matches(schema, table.schema()) && matches(name, table.name());
  }

  /** Whether some table could match both. */
  public boolean overlaps(TablePattern other) {
    return overlap(schema, other.schema) && overlap(name, other.name);
  }

  /** Two globs meet if their starts agree up to a star, and so do their ends. */
  private static boolean overlap(String one, String other) {
    if (!isGlob(one) || !isGlob(other)) {
      return isGlob(one) ? matches(one, unquoted(other)) : matches(other, unquoted(one));
    }
    return startsAgree(one, other)
        && startsAgree(
            new StringBuilder(one).reverse().toString(),
            new StringBuilder(other).reverse().toString());
  }

  private static boolean startsAgree(String one, String other) {
    for (int i = 0;
        i < Math.min(one.length(), other.length())
            && one.charAt(i) != '*'
            && other.charAt(i) != '*';
        i++) {
      if (one.charAt(i) != '?'
          && other.charAt(i) != '?'
          && !one.regionMatches(true, i, other, i, 1)) {
        return false;
      }
    }
    return true;
  }

  /** Its two parts as they were typed, quotes and all. */
  public List<String> parts() {
    return List.of(schema, name);
  }

  /** Its two parts without their quotes. For one that is no glob, that is its table. */
  public TableId spelled() {
    return new TableId(unquoted(schema), unquoted(name));
  }

  /** One part without its quotes. */
  public static String unquoted(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }

  public boolean isGlob() {
    return isGlob(schema) || isGlob(name);
  }

  public static boolean isGlob(String part) {
    return !part.startsWith("\"") && (part.contains("*") || part.contains("?"));
  }

  /**
   * Matches one part. It backtracks to the last star only, so none takes more than quadratic time.
   */
  public static boolean matches(String part, String text) {
    if (part.startsWith("\"")) {
      return unquoted(part).equals(text);
    }
    int at = 0;
    int star = -1;
    int swallowedTo = 0;
    for (int i = 0; i < text.length(); ) {
      boolean more = at < part.length();
      if (more && part.charAt(at) == '*') {
        star = at++;
        swallowedTo = i;
      } else if (more && (part.charAt(at) == '?' || part.regionMatches(true, at, text, i, 1))) {
        i += part.charAt(at++) == '?' ? Character.charCount(text.codePointAt(i)) : 1;
      } else if (star >= 0) {
        at = star + 1;
        i = ++swallowedTo;
      } else {
        return false;
      }
    }
    return part.substring(at).chars().allMatch(c -> c == '*');
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
