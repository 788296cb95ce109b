package io.rowtide.sink.store.jdbc.engine.mysql;

import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.capacity;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.integerBytes;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.isLarge;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.parse;

import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Fits a table's strings into InnoDB's limits, where each character counts as four bytes. Those in
 * the key share its bytes, and the others become large objects once the row is full.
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

  private MySqlRowLimits() {}

  static List<String> fit(List<String> declarations, List<Integer> key) {
    List<String> fitted = new ArrayList<>(declarations);
    shareKey(fitted, key);
    List<SqlType> types = fitted.stream().map(MySqlTypeLimits::parse).toList();
    long rowLeft = ROW_BYTES;
    long pageLeft = PAGE_BYTES;
    List<Integer> movable = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      SqlType type = types.get(i);
      boolean moves = isString(type) && !isLarge(type) && !key.contains(i);
      rowLeft -= moves ? Math.min(inRow(type), POINTER_IN_ROW) : inRow(type);
      pageLeft -= moves ? Math.min(inPage(type), POINTER_IN_PAGE) : inPage(type);
      if (moves) {
        movable.add(i);
      }
    }
    // In order, so that a column which is added last leaves the others as they were.
    for (int i : movable) {
      long rowMore = Math.max(0, inRow(types.get(i)) - POINTER_IN_ROW);
      long pageMore = Math.max(0, inPage(types.get(i)) - POINTER_IN_PAGE);
      if (rowMore <= Math.max(0, rowLeft) && pageMore <= Math.max(0, pageLeft)) {
        rowLeft -= rowMore;
        pageLeft -= pageMore;
      } else {
        fitted.set(i, types.get(i).isText() ? "text" : "blob");
      }
    }
    return fitted;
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
