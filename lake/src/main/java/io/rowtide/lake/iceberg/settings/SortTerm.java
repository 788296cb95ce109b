package io.rowtide.lake.iceberg.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One entry of {@code sort.by}. */
public record SortTerm(String column, boolean descending) {
  private static final Pattern ENTRY =
      Pattern.compile("(?i)\\G\\s*" + PartitionTerm.NAME + "(?:\\s+(asc|desc))?\\s*(?:,|\\z)");

  static List<SortTerm> parse(String text) {
    List<SortTerm> terms = new ArrayList<>();
    int end = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); end = entry.end()) {
      terms.add(
          new SortTerm(
              PartitionTerm.firstOf(entry, 1, 2), "desc".equalsIgnoreCase(entry.group(3))));
    }
    if (end < text.length()) {
      throw new IllegalArgumentException(
          "Write columns with commas between, each with asc or desc if you like, such as customer_id, created_at desc.");
    }
    return terms;
  }

  /** As a user writes it. */
  public String text() {
    return column + (descending ? " desc" : "");
  }
}
