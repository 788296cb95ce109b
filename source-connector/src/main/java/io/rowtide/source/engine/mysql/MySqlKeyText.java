package io.rowtide.source.engine.mysql;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.mysql.types.MySqlQueryValues;
import io.rowtide.source.read.CursorType;
import java.math.BigDecimal;

/** A key's parts as text that a trigger can write, the same in any session, and back. */
public record MySqlKeyText(Database database, MySqlTable table) {
  /** The SQL for one column of {@code row}, which is OLD or NEW. */
  public String expression(String row, int column) {
    MySqlColumn described = table.columns().get(column);
    Kind kind = table.kind(column);
    String name = row + "." + database.quote(described.name());
    String value =
        switch (kind) {
          case ZONED_TIMESTAMP -> "COALESCE(UNIX_TIMESTAMP(" + name + "), 0)";
          case BYTES -> "HEX(" + name + ")";
          // MySQL cuts a computed double's text short. What is left is enough only for a float.
          case FLOAT64 -> name;
          default -> MySqlQueryValues.reader(name, described.type(), kind).expression();
        };
    return "CONVERT(" + value + " USING utf8mb4)";
  }

  public Object cell(int column, String text) {
    Kind kind = table.kind(column);
    return MySqlQueryValues.parser(table.columns().get(column).type(), kind)
        .apply(plain(kind, text));
  }

  /** A TIMESTAMP was written as seconds, since its text depends on the session's zone. */
  static String plain(Kind kind, String text) {
    if (kind != Kind.ZONED_TIMESTAMP) {
      return text;
    }
    long micros = new BigDecimal(text).movePointRight(6).longValueExact();
    return micros == 0
        ? "0000-00-00 00:00:00"
        : CursorType.TIMESTAMP.text(micros).replace('T', ' ');
  }
}
