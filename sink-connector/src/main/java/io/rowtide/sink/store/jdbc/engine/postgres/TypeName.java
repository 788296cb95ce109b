package io.rowtide.sink.store.jdbc.engine.postgres;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as {@code format_type} writes it, taken apart.
 *
 * @param size its length or precision, or {@link #UNLIMITED}
 */
record TypeName(String base, int size, int scale, boolean array) {
  private static final int UNLIMITED = Integer.MAX_VALUE;
  private static final int FINEST_FRACTION = 6;
  private static final Pattern LIMITS = Pattern.compile("\\((\\d{1,9})(?:,(-?\\d{1,9}))?\\)");
  private static final List<String> INTEGERS = List.of("smallint", "integer", "bigint");
  private static final List<Integer> INTEGER_DIGITS = List.of(5, 10, 19);

  static TypeName parse(String text) {
    boolean array = text.endsWith("[]");
    String element = array ? text.substring(0, text.length() - 2) : text;
    Matcher limits = LIMITS.matcher(element);
    if (!limits.find()) {
      return new TypeName(
          element.equals("text") ? "character varying" : element, UNLIMITED, 0, array);
    }
    int size = Integer.parseInt(limits.group(1));
    int scale = limits.group(2) == null ? 0 : Integer.parseInt(limits.group(2));
    return new TypeName(limits.replaceFirst(""), size, scale, array);
  }

  boolean isLimited() {
    return size != UNLIMITED;
  }

  /** Whether this type keeps every value of another. */
  boolean holds(TypeName other) {
    if (array != other.array) {
      return false;
    } else if (!base.equals(other.base)) {
      return holdsOtherBase(other);
    } else if (base.startsWith("time") || base.startsWith("interval")) {
      return size >= Math.min(other.size, FINEST_FRACTION);
    }
    return switch (base) {
      case "numeric" -> holdsDigits(other.size, other.scale);
      case "character varying", "bit varying" -> size >= other.size;
      default -> equals(other);
    };
  }

  private boolean holdsOtherBase(TypeName other) {
    int rank = INTEGERS.indexOf(other.base);
    if (rank >= 0) {
      return INTEGERS.indexOf(base) > rank
          || (base.equals("numeric") && holdsDigits(INTEGER_DIGITS.get(rank), 0));
    }
    return switch (base) {
      case "double precision" -> other.base.equals("real");
      case "interval" ->
          other.base.startsWith("interval ") && size >= Math.min(other.size, FINEST_FRACTION);
      default -> false;
    };
  }

  private boolean holdsDigits(int precision, int decimals) {
    return !isLimited()
        || (precision != UNLIMITED && scale >= decimals && size - scale >= precision - decimals);
  }
}
