package io.rowtide.sink.settings;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns of an index that the config asks for, by their names in the events. */
public record IndexColumns(List<String> names) {
  /** The fewest that any target allows. */
  private static final int MOST_COLUMNS = 16;

  private static final String PLAIN = "[^\\s,()\"]++";
  private static final String NAME = "(?:\"(?:[^\"]|\"\")++\"|" + PLAIN + ")";
  private static final Pattern NAMES = Pattern.compile(NAME);
  private static final Pattern ENTRY =
      Pattern.compile(
          "\\G\\s*(%1$s|\\(\\s*%1$s(?:\\s*,\\s*%1$s)*+\\s*\\))\\s*(?:,|\\z)".formatted(NAME));

  public IndexColumns {
    if (names.size() > MOST_COLUMNS || Set.copyOf(names).size() < names.size()) {
      throw new IllegalArgumentException(
          "Give an index at most %s columns, and each of them once.".formatted(MOST_COLUMNS));
    }
  }

  public static List<IndexColumns> parse(String text) {
    Set<IndexColumns> indexes = new LinkedHashSet<>();
    int end = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); end = entry.end()) {
      indexes.add(
          new IndexColumns(
              NAMES
                  .matcher(entry.group(1))
                  .results()
                  .map(name -> unquoted(name.group()))
                  .toList()));
    }
    if (!text.substring(end).isBlank()) {
      throw new IllegalArgumentException(
          "Write column names with commas between, and put those of one index in parentheses, such as customer_id, (status, created_at). Put a name that has spaces in double quotes. Make any other kind of index yourself; the sink leaves it alone.");
    }
    return List.copyOf(indexes);
  }

  /** The text that {@link #parse} reads back. */
  public static String format(List<IndexColumns> indexes) {
    return indexes.stream().map(IndexColumns::toString).collect(joining(", "));
  }

  /** Stays the same through changes of the table, and is part of the index's name. */
  public String id() {
    return Digest.hex(8, names.toArray());
  }

  @Override
  public String toString() {
    String list =
        names.stream()
            .map(name -> name.matches(PLAIN) ? name : '"' + name.replace("\"", "\"\"") + '"')
            .collect(joining(", "));
    return names.size() == 1 ? list : "(" + list + ")";
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }
}
