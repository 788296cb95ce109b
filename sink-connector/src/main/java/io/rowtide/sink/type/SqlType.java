package io.rowtide.sink.type;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type as any engine's catalog writes it, taken apart.
 *
 * @param base its words without the limits, such as {@code timestamp with time zone}
 * @param limited whether it has limits in parentheses
 * @param size its length, its precision or the digits of its seconds; zero if it has no limits
 * @param collation empty if it has none
 */
public record SqlType(
    String base, boolean limited, int size, int scale, boolean array, String collation) {
  /** The size that is written {@code max}. */
  public static final int MAX = Integer.MAX_VALUE;

  private static final String COLLATE = " COLLATE ";
  private static final Pattern LIMITS = Pattern.compile("\\((\\d{1,9}|max)(?:,(-?\\d{1,9}))?\\)");

  public static SqlType parse(String text) {
    String type = uncollated(text);
    String collation = type.equals(text) ? "" : text.substring(type.length() + COLLATE.length());
    boolean array = type.endsWith("[]");
    String element = array ? type.substring(0, type.length() - 2) : type;
    Matcher limits = LIMITS.matcher(element);
    if (!limits.find()) {
      return new SqlType(element, false, 0, 0, array, collation);
    }
    int size = limits.group(1).equals("max") ? MAX : Integer.parseInt(limits.group(1));
    int scale = limits.group(2) == null ? 0 : Integer.parseInt(limits.group(2));
    return new SqlType(limits.replaceFirst(""), true, size, scale, array, collation);
  }

  /** A type as CAST takes it. */
  public static String uncollated(String type) {
    int collate = type.lastIndexOf(COLLATE);
    return collate < 0 ? type : type.substring(0, collate);
  }

  /** Whether its base is this one. */
  public boolean is(String name) {
    return base.equals(name);
  }

  public boolean isText() {
    return base.endsWith("char") || base.endsWith("text") || base.startsWith("character");
  }

  /** Whether it is text in the standard's national character set, whose size is in UTF-16 units. */
  public boolean isNationalText() {
    return is("nvarchar") || is("nchar");
  }

  public boolean isBinary() {
    return base.endsWith("binary") || base.endsWith("blob");
  }

  public boolean isDecimal() {
    return base.equalsIgnoreCase("decimal") || base.equalsIgnoreCase("numeric");
  }

  /** The most bytes of national text or binary data that it is declared with; else zero. */
  public long stringBytes() {
    return isNationalText() ? 2L * size : isBinary() ? size : 0;
  }

  /** Its limits, read as a decimal's. */
  public DecimalDigits digits() {
    return new DecimalDigits(size, scale);
  }

  /**
   * Whether it keeps every value of another type, by the rules that all engines share: it is the
   * same but for the collation, a decimal with room for all digits, or a wider one of its family.
   *
   * @param families lists of bases, each from the narrowest to the widest
   */
  public boolean holds(SqlType other, List<List<String>> families) {
    if (array != other.array) {
      return false;
    } else if (is(other.base) && limited == other.limited) {
      return isDecimal() ? digits().holds(other.digits()) : size == other.size;
    }
    return families.stream()
        .filter(family -> family.contains(other.base))
        .anyMatch(family -> family.indexOf(base) > family.indexOf(other.base));
  }
}
