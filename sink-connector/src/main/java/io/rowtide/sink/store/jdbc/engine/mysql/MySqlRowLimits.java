package io.rowtide.sink.store.jdbc.engine.mysql;

import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.capacity;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.integerBytes;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.isLarge;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.parse;

import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Fits a table's strings into InnoDB's limits, where a character of utf8mb4 counts as four bytes.
 * Those in the key share its bytes, and the others become large objects once the row is full. If
 * that would not be enough, short strings keep the source's smaller character set.
 */
final class MySqlRowLimits {
  private static final long KEY_BYTES = 3072;

  // Both leave some room for headers and the flags of NULLs.
  private static final long ROW_BYTES = 65_300;
  private static final long PAGE_BYTES = 7900;

  // What a value that lies elsewhere takes of each.
  private static final long POINTER_IN_ROW = 12;
  private static final long POINTER_IN_PAGE = 41;

  /** A column that cannot be longer than this never leaves its page. */
  private static final long ALWAYS_IN_PAGE = 255;

  /** Room is left for so many columns to be added. */
  private static final long SPARE_COLUMNS = 32;

  private MySqlRowLimits() {}

  /** For a new table. Takes each column's collation in the source's character set, or nothing. */
  static List<String> fit(List<String> declarations, List<String> collations, List<Integer> key) {
    List<String> fitted = new ArrayList<>(declarations);
    shareKey(fitted, key);
    List<Integer> others =
        IntStream.range(0, fitted.size()).filter(i -> !key.contains(i)).boxed().toList();
    return fitSome(fitted, collations, others);
  }

  /** The same where only the columns at some places may change. */
  static List<String> fitSome(List<String> all, List<String> collations, List<Integer> places) {
    List<String> fitted = new ArrayList<>(all);
    List<Integer> movable =
        places.stream()
            .filter(i -> isString(parse(all.get(i))) && !isLarge(parse(all.get(i))))
            .toList();
    if (left(PAGE_BYTES, POINTER_IN_PAGE, MySqlRowLimits::inPage, fitted, movable) < 0) {
      for (int i : movable) {
        String compact = all.get(i) + " COLLATE " + collations.get(i);
        if (!collations.get(i).isEmpty() && inPage(parse(compact)) < POINTER_IN_PAGE) {
          fitted.set(i, compact);
        }
      }
    }
    long rowLeft = left(ROW_BYTES, POINTER_IN_ROW, MySqlRowLimits::inRow, fitted, movable);
    long pageLeft = left(PAGE_BYTES, POINTER_IN_PAGE, MySqlRowLimits::inPage, fitted, movable);
    // In order, so that a column which is added last leaves the others as they were.
    for (int i : movable) {
      SqlType type = parse(fitted.get(i));
      long rowMore = Math.max(0, inRow(type) - POINTER_IN_ROW);
      long pageMore = Math.max(0, inPage(type) - POINTER_IN_PAGE);
      if (rowMore <= Math.max(0, rowLeft) && pageMore <= Math.max(0, pageLeft)) {
        rowLeft -= rowMore;
        pageLeft -= pageMore;
      } else if (inPage(type) >= POINTER_IN_PAGE) {
        fitted.set(i, large(type));
      }
    }
    return fitted;
  }

  /** The large type that a column could have to leave more room for others, if there is one. */
  static Optional<String> roomier(SqlType type) {
    return isString(type) && !isLarge(type) && inPage(type) >= POINTER_IN_PAGE
        ? Optional.of(large(type))
        : Optional.empty();
  }

  private static String large(SqlType type) {
    return type.isText() ? "text" : "blob";
  }

  /** What is left of a limit if each string that can move takes no more than a pointer. */
  private static long left(
      long limit,
      long pointer,
      ToLongFunction<SqlType> size,
      List<String> declarations,
      List<Integer> movable) {
    long left = limit - SPARE_COLUMNS * pointer;
    for (int i = 0; i < declarations.size(); i++) {
      long bytes = size.applyAsLong(parse(declarations.get(i)));
      left -= movable.contains(i) ? Math.min(bytes, pointer) : bytes;
    }
    return left;
  }

  /** The shortest first, so that what one does not need goes to the rest. */
  private static void shareKey(List<String> declarations, List<Integer> key) {
    long left = KEY_BYTES;
    List<Integer> strings = new ArrayList<>();
    for (int i : key) {
      SqlType type = parse(declarations.get(i));
      if (isString(type)) {
        strings.add(i);
      } else {
        left -= fixedBytes(type);
      }
    }
    strings.sort(Comparator.comparingLong(i -> capacity(parse(declarations.get(i)))));
    for (int n = 0; n < strings.size(); n++) {
      int i = strings.get(n);
      SqlType type = parse(declarations.get(i));
      long share = left / (strings.size() - n);
      if (isLarge(type) || capacity(type) > share) {
        long length = Math.min(capacity(type), type.isText() ? share / 4 : share);
        declarations.set(i, (type.isText() ? "varchar(" : "varbinary(") + length + ")");
      }
      left -= capacity(parse(declarations.get(i)));
    }
  }

  private static boolean isString(SqlType type) {
    return type.isText() || type.isBinary() || isLarge(type);
  }

  private static long inRow(SqlType type) {
    if (isLarge(type)) {
      return POINTER_IN_ROW;
    }
    return isString(type) ? capacity(type) + 2 : fixedBytes(type);
  }

  private static long inPage(SqlType type) {
    if (!isString(type)) {
      return fixedBytes(type);
    }
    return isLarge(type) || capacity(type) > ALWAYS_IN_PAGE ? POINTER_IN_PAGE : capacity(type) + 1;
  }

  /** At most. */
  private static int fixedBytes(SqlType type) {
    return switch (type.base()) {
      case "decimal" -> type.size() / 2 + 2;
      case "uuid", "inet6" -> 16;
      default -> integerBytes(type) > 0 ? integerBytes(type) : Long.BYTES;
    };
  }
}
