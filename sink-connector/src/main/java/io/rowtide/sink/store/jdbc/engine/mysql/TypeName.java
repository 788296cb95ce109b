package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.sink.type.Digits;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, taken apart.
 *
 * @param base with "unsigned", if it is that
 * @param size its length, precision or fraction digits; zero if it has none
 * @param collation empty if it is not text
 */
record TypeName(String base, int size, int scale, String collation) {
  /** Each integer type's bytes. */
  private static final Map<String, Integer> INTEGERS =
      Map.of("tinyint", 1, "smallint", 2, "mediumint", 3, "int", 4, "bigint", 8);

  private static final String UNSIGNED = " unsigned";
  private static final String COLLATE = " COLLATE ";
  private static final int BYTES_PER_CHARACTER = 4;
  private static final Pattern START =
      Pattern.compile("(\\w*)(?:\\((\\d{1,9})(?:,(\\d{1,2}))?\\))?");

  static TypeName parse(String text) {
    Matcher start = START.matcher(text);
    start.lookingAt();
    int collate = text.lastIndexOf(COLLATE);
    return new TypeName(
        start.group(1) + (text.startsWith(UNSIGNED, start.end()) ? UNSIGNED : ""),
        start.group(2) == null ? 0 : Integer.parseInt(start.group(2)),
        start.group(3) == null ? 0 : Integer.parseInt(start.group(3)),
        collate < 0 ? "" : text.substring(collate + COLLATE.length()));
  }

  /** Its bytes, if it is an integer; zero if not. */
  int integerBytes() {
    return INTEGERS.getOrDefault(base.replace(UNSIGNED, ""), 0);
  }

  boolean isText() {
    return base.endsWith("char") || base.endsWith("text");
  }

  boolean isBinary() {
    return base.endsWith("binary") || base.endsWith("blob");
  }

  /** Whether a row holds only a pointer to the value, and a key cannot hold it at all. */
  boolean isLarge() {
    return base.endsWith("text") || base.endsWith("blob") || base.matches("json|geometry|vector");
  }

  /** The most bytes of text or binary data that it holds. */
  long capacity() {
    return switch (base) {
      case "char", "varchar" -> (long) BYTES_PER_CHARACTER * size;
      case "binary", "varbinary" -> size;
      case "tinytext", "tinyblob" -> (1 << 8) - 1;
      case "text", "blob" -> (1 << 16) - 1;
      case "mediumtext", "mediumblob" -> (1 << 24) - 1;
      default -> (1L << 32) - 1;
    };
  }

  Digits digits() {
    return new Digits(size, scale);
  }

  /** Whether this type keeps every value of another. */
  boolean holds(TypeName other) {
    if (other.integerBytes() > 0) {
      return holdsIntegers(other);
    } else if (isText()) {
      return other.isText() && collation.startsWith("utf8mb4") && holdsStrings(other);
    } else if (isBinary()) {
      return other.isBinary() && holdsStrings(other);
    }
    return switch (base) {
      case "decimal" -> other.base.equals(base) && digits().holds(other.digits());
      // A float with a size rounds.
      case "float", "double" ->
          size == 0 && (other.base.equals(base) || other.base.equals("float"));
      default -> other.base.equals(base) && size >= other.size;
    };
  }

  private boolean holdsIntegers(TypeName other) {
    boolean otherIsSigned = !other.base.endsWith(UNSIGNED);
    if (base.equals("decimal")) {
      int bits = Byte.SIZE * other.integerBytes() - (otherIsSigned ? 1 : 0);
      return size - scale >= BigInteger.ONE.shiftLeft(bits).toString().length();
    } else if (base.endsWith(UNSIGNED)) {
      return !otherIsSigned && integerBytes() >= other.integerBytes();
    }
    return integerBytes() >= other.integerBytes() + (otherIsSigned ? 0 : 1);
  }

  /** CHAR drops trailing spaces, and BINARY adds trailing zeros. */
  private boolean holdsStrings(TypeName other) {
    return switch (base) {
      case "char" -> other.base.equals(base) && size >= other.size;
      case "binary" -> other.base.equals(base) && size == other.size;
      case "varchar" -> size >= (other.isLarge() ? other.capacity() : other.size);
      default -> capacity() >= other.capacity();
    };
  }
}
