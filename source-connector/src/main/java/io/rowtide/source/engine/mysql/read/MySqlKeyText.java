package io.rowtide.source.engine.mysql.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.mysql.catalog.MySqlColumn;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import io.rowtide.source.engine.mysql.types.MySqlQueryValues;
import io.rowtide.source.read.CursorType;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key's parts as text that a trigger can write, the same in any session, and back. */
public record MySqlKeyText(MySqlDatabase database, MySqlTable table) {
  /** The SQL for one part of the key of {@code row}, which is OLD or NEW. */
  public String expression(String row, int part) {
    MySqlColumn column = column(part);
    String name = row + "." + database.quote(column.name());
    String value =
        switch (kind(part)) {
          case ZONED_TIMESTAMP -> "COALESCE(UNIX_TIMESTAMP(" + name + "), 0)";
          case BYTES -> "HEX(" + name + ")";
          // MySQL cuts the text of a computed double short. What is left is enough only for a
          // float.
          case FLOAT64 -> name;
          default -> MySqlQueryValues.of(name, column.type(), kind(part)).expression();
        };
    return "CONVERT(" + value + " USING utf8mb4)";
  }

  /** A row that has only its key. */
  public Row row(List<String> key) {
    @Nullable Object[] cells = new Object[table.columns().size()];
    for (int part = 0; part < key.size(); part++) {
      cells[table.shape().key().get(part)] =
          MySqlQueryValues.parser(column(part).type(), kind(part))
              .apply(plain(part, key.get(part)));
    }
    return new Row(cells);
  }

  /** The condition for these keys, whose values it adds. */
  String among(List<List<String>> keys, List<Object> values) {
    for (List<String> key : keys) {
      for (int part = 0; part < key.size(); part++) {
        values.add(KeyBounds.value(kind(part), plain(part, key.get(part))));
      }
    }
    List<String> names = table.shape().keyNames().stream().map(database::quote).toList();
    return names.size() == 1
        ? names.get(0) + " IN (" + String.join(", ", Collections.nCopies(keys.size(), "?")) + ")"
        : String.join(
            " OR ",
            Collections.nCopies(keys.size(), "(" + String.join(" = ? AND ", names) + " = ?)"));
  }

  /** A TIMESTAMP was written as seconds, since its text depends on the session's zone. */
  private String plain(int part, String text) {
    if (kind(part) != Kind.ZONED_TIMESTAMP) {
      return text;
    }
    long micros = new BigDecimal(text).movePointRight(6).longValueExact();
    return micros == 0
        ? "0000-00-00 00:00:00"
        : CursorType.TIMESTAMP.text(micros).replace('T', ' ');
  }

  private MySqlColumn column(int part) {
    return table.columns().get(table.shape().key().get(part));
  }

  private Kind kind(int part) {
    return table.shape().columns().get(table.shape().key().get(part)).type().kind();
  }
}
