package io.rowtide.lake.iceberg.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;

/**
 * One entry of {@code partition.by}.
 *
 * @param transform empty for the column's own value
 * @param width zero unless the transform takes a number
 */
public record PartitionTerm(String transform, int width, String column) {
  /** A column's name, in quotes if it has a comma or a bracket. */
  static final String NAME = "(?:[`\"]([^`\"]+)[`\"]|([^,()`\"\\s][^,()`\"]*?))";

  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)\\G\\s*(?:(?:(year|month|day|hour)s?\\s*\\(|(bucket|truncate)\\s*\\(\\s*([1-9]\\d{0,8})\\s*,)\\s*"
              + NAME
              + "\\s*\\)|"
              + NAME
              + ")\\s*(?:,|\\z)");

  static List<PartitionTerm> parse(String text) {
    List<PartitionTerm> terms = new ArrayList<>();
    int end = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); end = entry.end()) {
      terms.add(
          new PartitionTerm(
              firstOf(entry, 1, 2).toLowerCase(Locale.ROOT),
              entry.group(3) == null ? 0 : Integer.parseInt(entry.group(3)),
              firstOf(entry, 4, 5, 6, 7)));
    }
    if (end < text.length()) {
      throw new IllegalArgumentException(
          "Write columns or transforms with commas between, such as region, day(created_at), bucket(16, id). The transforms are year, month, day, hour, bucket and truncate.");
    }
    return terms;
  }

  /** The text of the first of some groups that has matched. */
  static String firstOf(Matcher entry, int... groups) {
    return IntStream.of(groups)
        .mapToObj(entry::group)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
  }

  public PartitionTerm of(String otherColumn) {
    return new PartitionTerm(transform, width, otherColumn);
  }

  public Term toTerm() {
    return switch (transform) {
      case "year" -> Expressions.year(column);
      case "month" -> Expressions.month(column);
      case "day" -> Expressions.day(column);
      case "hour" -> Expressions.hour(column);
      case "bucket" -> Expressions.bucket(column, width);
      case "truncate" -> Expressions.truncate(column, width);
      default -> Expressions.ref(column);
    };
  }

  /** Whether Iceberg can apply it to a column of a type. */
  public boolean takes(Type type) {
    String name =
        transform.isEmpty() ? "identity" : transform + (width > 0 ? "[" + width + "]" : "");
    return type.isPrimitiveType() && Transforms.fromString(name).canTransform(type);
  }

  /** As a user writes it. */
  public String text() {
    return transform.isEmpty()
        ? column
        : transform + "(" + (width > 0 ? width + ", " : "") + column + ")";
  }
}
