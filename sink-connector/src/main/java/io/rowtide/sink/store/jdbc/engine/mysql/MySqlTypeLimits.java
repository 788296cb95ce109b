package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.sink.type.SqlType;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Pattern;

/** What each of MySQL's column types has room for. */
final class MySqlTypeLimits {
  /** Each integer type's bytes. */
  private static final Map<String, Integer> INTEGERS =
      Map.of("tinyint", 1, "smallint", 2, "mediumint", 3, "int", 4, "bigint", 8);

  private static final String UNSIGNED = " unsigned";

  private static final int BYTES_PER_CHARACTER = 4;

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

  /** The most bytes of text or binary data that it holds. */
  static long capacity(SqlType type) {
    return switch (type.base()) {
      case "char", "varchar" -> (long) BYTES_PER_CHARACTER * type.size();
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
  private static boolean holdsStrings(SqlType type, SqlType other) {
    return switch (type.base()) {
      case "char" -> other.is("char") && type.size() >= other.size();
      case "binary" -> other.is("binary") && type.size() == other.size();
      case "varchar" -> type.size() >= (isLarge(other) ? capacity(other) : other.size());
      default -> capacity(type) >= capacity(other);
    };
  }
}
