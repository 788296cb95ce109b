package io.rowtide.source.engine.mysql.read;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.mysql.catalog.MySqlColumn;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The SQL for "after this place" in an order, and a place as text that compares as its row does.
 */
record KeyBounds(MySqlDatabase database, MySqlTable table, List<Integer> order, boolean byCursor) {
  /** The alias keeps a name from meaning an expression that was selected. */
  String orderBy() {
    return IntStream.range(0, order.size())
        .mapToObj(
            part ->
                "t." + database.quote(column(part).name()) + (isDescending(part) ? " DESC" : ""))
        .collect(joining(", "));
  }

  /** A cursor must rise, even if it is a key whose index goes downwards. */
  private boolean isDescending(int part) {
    return !byCursor && table.descending().contains(column(part).name());
  }

  /** The condition, whose values it adds. The optimizer makes a range of this form alone. */
  String after(List<String> key, List<Object> values) {
    List<String> alternatives = new ArrayList<>();
    for (int last = 0; last < key.size(); last++) {
      StringBuilder alternative = new StringBuilder("(");
      for (int part = 0; part < last; part++) {
        alternative.append(database.quote(column(part).name())).append(" = ? AND ");
        values.add(value(part, key.get(part)));
      }
      alternatives.add(
          alternative.append(beyond(last, key.get(last), values)).append(')').toString());
    }
    return String.join(" OR ", alternatives);
  }

  private String beyond(int part, String text, List<Object> values) {
    MySqlColumn column = column(part);
    String name = database.quote(column.name());
    boolean descending = isDescending(part);
    if (!column.type().name().equals("enum")) {
      values.add(value(part, text));
      return name + (descending ? " < ?" : " > ?");
    }
    // An enum's index serves only equality. Counting too many labels does no harm.
    int number = Integer.parseInt(text);
    int labels = column.definition().split("','", -1).length;
    IntStream later =
        descending ? IntStream.range(0, number) : IntStream.rangeClosed(number + 1, labels);
    String list = later.mapToObj(Integer::toString).collect(joining(", "));
    return list.isEmpty() ? "FALSE" : name + " IN (" + list + ")";
  }

  private Object value(int part, String text) {
    return hasLabels(part) ? new BigDecimal(text) : value(kind(part), text);
  }

  /** A number bound as text would be compared as a double. */
  static Object value(Kind kind, String text) {
    return switch (kind) {
      case BYTES -> HexFormat.of().parseHex(text);
      case FLOAT32 -> Double.valueOf(Float.parseFloat(text));
      case FLOAT64 -> Double.valueOf(text);
      case BOOLEAN, INT16, INT32, INT64, DECIMAL -> new BigDecimal(text);
      default -> text;
    };
  }

  /** What to select besides the row, for a key's parts that its cells do not spell out. */
  List<String> extraColumns() {
    return IntStream.range(0, order.size())
        .filter(this::needsExtra)
        .mapToObj(
            part ->
                "CAST(%s AS %s)"
                    .formatted(
                        database.quote(column(part).name()), hasLabels(part) ? "UNSIGNED" : "CHAR"))
        .toList();
  }

  List<String> text(Row row, List<String> extras) {
    Iterator<String> extra = extras.iterator();
    List<String> key = new ArrayList<>();
    for (int part = 0; part < order.size(); part++) {
      key.add(
          needsExtra(part)
              ? extra.next()
              : text(Objects.requireNonNull(row.cell(order.get(part)))));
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
    return column(part).hasLabels();
  }

  private MySqlColumn column(int part) {
    return table.columns().get(order.get(part));
  }

  private Kind kind(int part) {
    return table.shape().columns().get(order.get(part)).type().kind();
  }
}
