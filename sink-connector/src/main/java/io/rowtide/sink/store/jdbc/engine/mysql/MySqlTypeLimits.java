package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.sink.type.SqlType;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What each of MySQL's column types has room for. */
final class MySqlTypeLimits {
  /** Each integer type's bytes. */
  private static final Map<String, Integer> INTEGERS =
      Map.of("tinyint", 1, "smallint", 2, "mediumint", 3, "int", 4, "bigint", 8);

  private static final String UNSIGNED = " unsigned";

  private static final int BYTES_PER_CHARACTER = 4;

  /** The character sets that both engines have, by the most bytes of one character: 1, 2 and 3. */
  private static final List<Pattern> SMALLER_CHARSETS =
      Stream.of(
              "ascii|latin[1257]|cp(85[02]|866|125[0167])|koi8[ru]|greek|hebrew|tis620|mac(ce|roman)|dec8|hp8|swe7|armscii8|keybcs2|geostd8",
              "ucs2|big5|gbk|gb2312|euckr|sjis|cp932",
              "utf8(mb3)?|ujis|eucjpms")
          .map(Pattern::compile)
          .toList();

  /** A type's first word, limits and sign; what the catalog adds to them; and its collation. */
  private static final Pattern PARTS =
      Pattern.compile("(?s)^(\\w*(?:\\([\\d,]+\\))?(?: unsigned)?).*?( COLLATE \\w+)?$");

  private MySqlTypeLimits() {}

  /** Leaves out an enum's labels, zerofill and comments. An unsigned type has that in its base. */
  static SqlType parse(String text) {
    return SqlType.parse(PARTS.matcher(text).replaceFirst("$1$2"));
  }

  /** Its bytes, if it is an integer; zero if not. */
  static int integerBytes(SqlType type) {
    return INTEGERS.getOrDefault(type.base().replace(UNSIGNED, ""), 0);
  }

  /** Whether a row holds only a pointer to the value, and a key cannot hold it at all. */
  static boolean isLarge(SqlType type) {
    return type.base().matches(".*(text|blob)|json|geometry|vector");
  }

  /** That of a collation, or of its own name. MySQL before 8.0.30 calls utf8mb3 utf8. */
  static String charset(String collation) {
    String name = collation.split("_", 2)[0];
    return name.equals("utf8") ? "utf8mb3" : name;
  }

  /** Whether it is a character set that takes fewer bytes than utf8mb4. */
  static boolean isSmaller(String charset) {
    return characterBytes(charset) < BYTES_PER_CHARACTER;
  }

  private static int characterBytes(String charset) {
    for (int i = 0; i < SMALLER_CHARSETS.size(); i++) {
      if (SMALLER_CHARSETS.get(i).matcher(charset).matches()) {
        return i + 1;
      }
    }
    return BYTES_PER_CHARACTER;
  }

  /** The most bytes of text or binary data that it holds. */
  static long capacity(SqlType type) {
    return switch (type.base()) {
      case "char", "varchar" -> (long) characterBytes(charset(type.collation())) * type.size();
      case "binary", "varbinary" -> type.size();
      case "tinytext", "tinyblob" -> (1 << 8) - 1;
      case "text", "blob" -> (1 << 16) - 1;
      case "mediumtext", "mediumblob" -> (1 << 24) - 1;
      default -> (1L << 32) - 1;
    };
  }

  /** Whether a type keeps every value of another. */
  static boolean holds(SqlType type, SqlType other) {
    if (integerBytes(other) > 0) {
      return holdsIntegers(type, other);
    } else if (type.isText()) {
      return other.isText() && type.collation().startsWith("utf8mb4") && holdsStrings(type, other);
    } else if (type.isBinary()) {
      return other.isBinary() && holdsStrings(type, other);
    }
    boolean same = type.is(other.base());
    return switch (type.base()) {
      case "decimal" -> same && type.digits().holds(other.digits());
      // A float with a size rounds.
      case "float", "double" -> type.size() == 0 && (same || other.is("float"));
      default -> same && type.size() >= other.size();
    };
  }

  private static boolean holdsIntegers(SqlType type, SqlType other) {
    boolean otherIsSigned = !other.base().endsWith(UNSIGNED);
    if (type.is("decimal")) {
      int bits = Byte.SIZE * integerBytes(other) - (otherIsSigned ? 1 : 0);
      return type.size() - type.scale() >= BigInteger.ONE.shiftLeft(bits).toString().length();
    } else if (type.base().endsWith(UNSIGNED)) {
      return !otherIsSigned && integerBytes(type) >= integerBytes(other);
    }
    return integerBytes(type) >= integerBytes(other) + (otherIsSigned ? 0 : 1);
  }

  /** CHAR drops trailing spaces, and BINARY adds trailing zeros. */
  static boolean holdsStrings(SqlType type, SqlType other) {
    return switch (type.base()) {
      case "char" -> other.is("char") && type.size() >= other.size();
      case "binary" -> other.is("binary") && type.size() == other.size();
      case "varchar" -> type.size() >= (isLarge(other) ? capacity(other) : other.size());
      default -> capacity(type) >= capacity(other);
    };
  }
}
