package io.rowtide.source.engine.postgres;

import io.rowtide.source.partition.BoundText;
import io.rowtide.source.partition.TickRanges;
import io.rowtide.source.read.CursorType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values of its parent's first partition column that a partition takes.
 *
 * @param exact whether it takes every row that has one, so that the default partition has none
 */
record PostgresPartitionBound(TickRanges values, boolean exact) {
  private static final PostgresPartitionBound UNKNOWN =
      new PostgresPartitionBound(TickRanges.ALL, false);

  /** A later column can be text, with any words in it. */
  private static final Pattern RANGE =
      Pattern.compile("(?s)FOR VALUES FROM \\(((?:'[^']*+'|[^')]++)*+)\\) TO \\((.*)\\)");

  private static final Pattern LIST = Pattern.compile("(?s)FOR VALUES IN \\((.*)\\)");

  /** Reads what {@code pg_get_expr} prints, for a partition that is not the default one. */
  static PostgresPartitionBound parse(String text, CursorType type) {
    Matcher range = RANGE.matcher(text);
    Matcher list = LIST.matcher(text);
    if (range.matches()) {
      return range(range.group(1).split(",", 2), range.group(2).split(",", 2), type);
    }
    return list.matches() ? list(list.group(1).split(",", -1), type) : UNKNOWN;
  }

  /** With more columns, a row can have the upper bound's own value in the first. */
  private static PostgresPartitionBound range(String[] lower, String[] upper, CursorType type) {
    OptionalLong from = BoundText.ticks(lower[0], type);
    OptionalLong to = BoundText.ticks(upper[0], type);
    boolean alone = upper.length == 1;
    return new PostgresPartitionBound(
        TickRanges.of(
            from.orElse(Long.MIN_VALUE),
            to.isEmpty() ? Long.MAX_VALUE : to.getAsLong() + (alone ? 0 : 1)),
        alone
            && (from.isPresent() || lower[0].equals("MINVALUE"))
            && (to.isPresent() || upper[0].equals("MAXVALUE")));
  }

  private static PostgresPartitionBound list(String[] items, CursorType type) {
    List<TickRanges> values = new ArrayList<>();
    for (String item : items) {
      OptionalLong value = BoundText.ticks(item, type);
      if (value.isPresent()) {
        values.add(TickRanges.of(value.getAsLong(), value.getAsLong() + 1));
      } else if (!item.strip().equals("NULL")) {
        return UNKNOWN;
      }
    }
    return new PostgresPartitionBound(TickRanges.union(values), true);
  }
}
