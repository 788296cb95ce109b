package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import java.util.List;

/** Goes between tables and the names that a form has for them. */
final class TypedNames {
  private TypedNames() {}

  /** The one table that a text names. */
  static TableId table(String typed) {
    List<TablePattern> patterns;
    try {
      patterns = TablePattern.parseList(typed);
    } catch (IllegalArgumentException malformed) {
      patterns = List.of();
    }
    if (patterns.size() != 1 || patterns.get(0).isGlob()) {
      throw new UserException(
          "%s cannot be a table's name. Write one such as orders or staging.orders."
              .formatted(typed));
    }
    return patterns.get(0).spelled();
  }

  /** A name with no quotes would also match a table that differs only in letter case. */
  static String exactly(TableId table) {
    return quoted(table.schema()) + "." + quoted(table.name());
  }

  static String quoted(String part) {
    return '"' + part.replace("\"", "\"\"") + '"';
  }
}
