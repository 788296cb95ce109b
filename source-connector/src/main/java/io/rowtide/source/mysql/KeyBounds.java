package io.rowtide.source.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.core.type.Kind;
import io.rowtide.source.mysql.catalog.MySqlTable;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** The SQL for "after this key", and a key as text that compares on the server as the key does. */
record KeyBounds(MySqlDatabase database, MySqlTable table) {

  String order() {
    return table.shape().keyNames().stream().map(database::quote).collect(joining(", "));
  }

  /** The optimizer makes a range of this, and not of a row comparison. */
  String after() {
    List<String> key = table.shape().keyNames().stream().map(database::quote).toList();
    List<String> alternatives = new ArrayList<>();
    for (int last = 0; last < key.size(); last++) {
      alternatives.add(
          key.stream()
              .limit(last)
              .map(column -> column + " = ? AND ")
              .collect(joining("", "(", key.get(last) + " > ?)")));
    }
    return String.join(" OR ", alternatives);
  }

  /** A number bound as text would be compared as a double. */
  void bind(PreparedStatement statement, List<String> key) throws SQLException {
    int parameter = 1;
    for (int last = 0; last < key.size(); last++) {
      for (int i = 0; i <= last; i++) {
        String text = key.get(i);
        statement.setObject(
            parameter++,
            switch (kind(i)) {
              case BYTES -> HexFormat.of().parseHex(text);
              case FLOAT32, FLOAT64 -> Double.valueOf(text);
              case BOOLEAN, INT16, INT32, INT64, DECIMAL -> new BigDecimal(text);
              default -> hasLabels(i) ? new BigDecimal(text) : text;
            });
      }
    }
  }

  /** What to select besides the row, for a key's parts that its cells do not spell out. */
  List<String> extraColumns() {
    return IntStream.range(0, table.shape().key().size())
        .filter(this::needsExtra)
        .mapToObj(
            part ->
                "CAST(%s AS %s)"
                    .formatted(
                        database.quote(table.shape().keyNames().get(part)),
                        hasLabels(part) ? "UNSIGNED" : "CHAR"))
        .toList();
  }

  List<String> text(Row row, List<String> extras) {
    Iterator<String> extra = extras.iterator();
    List<String> key = new ArrayList<>();
    for (int part = 0; part < table.shape().key().size(); part++) {
      key.add(
          needsExtra(part)
              ? extra.next()
              : text(Objects.requireNonNull(row.cell(table.shape().key().get(part)))));
    }
    return key;
  }

  private static String text(Object cell) {
    if (cell instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (cell instanceof Float number) {
      return Double.toString(number.doubleValue());
    } else if (cell instanceof Boolean bit) {
      return bit ? "1" : "0";
    }
    return cell instanceof Literal literal ? literal.text() : cell.toString();
  }

  private boolean needsExtra(int part) {
    return hasLabels(part)
        || Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.ZONED_TIMESTAMP).contains(kind(part));
  }

  /** An enum or set sorts by its number, but compares with text as text. */
  private boolean hasLabels(int part) {
    return table.columns().get(table.shape().key().get(part)).hasLabels();
  }

  private Kind kind(int part) {
    return table.shape().columns().get(table.shape().key().get(part)).type().kind();
  }
}
