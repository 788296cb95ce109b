package io.rowtide.source.read;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table to read. Only the database orders and compares them.
 *
 * @param order indexes of the columns to sort by
 * @param after a {@link RowStream#place} in that order to go on from; empty for the start
 * @param keys if not empty, only the rows with these keys, in the engine's own text
 * @param withoutKey only the rows with a NULL in their key
 */
public record Select(
    List<Integer> order,
    boolean downwards,
    @Nullable CursorBounds bounds,
    List<String> after,
    List<List<String>> keys,
    boolean withoutKey,
    int limit) {
  public static final int ALL = Integer.MAX_VALUE;

  public static Select inOrder(
      List<Integer> order, @Nullable CursorBounds bounds, List<String> after, int limit) {
    return new Select(order, false, bounds, after, List.of(), false, limit);
  }

  public static Select highest(CursorBounds bounds) {
    return new Select(List.of(bounds.column()), true, bounds, List.of(), List.of(), false, 1);
  }

  public static Select among(List<List<String>> keys) {
    return new Select(List.of(), false, null, List.of(), keys, false, ALL);
  }

  public static Select anyWithoutKey() {
    return new Select(List.of(), false, null, List.of(), List.of(), true, 1);
  }

  public boolean isByCursor() {
    return bounds != null && !order.isEmpty() && order.get(0) == bounds.column();
  }

  /** The clauses after FROM, given the engine's SQL for {@link #after}, {@link #keys} and order. */
  public String clauses(
      Shape shape,
      UnaryOperator<String> quote,
      String filter,
      String keyCondition,
      String orderBy) {
    return clauses(shape, quote, CursorBounds::literal, filter, keyCondition, orderBy)
        + (limit == ALL ? "" : " LIMIT " + limit);
  }

  /** The same with no limit, for an engine that has its own SQL for that and for a span's ends. */
  public String clauses(
      Shape shape,
      UnaryOperator<String> quote,
      CursorBounds.Ends ends,
      String filter,
      String keyCondition,
      String orderBy) {
    List<String> conditions = new ArrayList<>();
    if (!filter.isEmpty()) {
      conditions.add(enclose(filter));
    }
    if (bounds != null) {
      conditions.add(
          bounds.condition(quote.apply(shape.columns().get(bounds.column()).name()), ends));
    }
    if (withoutKey) {
      conditions.add(
          shape.keyNames().stream()
              .map(name -> quote.apply(name) + " IS NULL")
              .collect(joining(" OR ", "(", ")")));
    }
    if (!keyCondition.isEmpty()) {
      conditions.add("(" + keyCondition + ")");
    }
    return (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + (order.isEmpty() ? "" : " ORDER BY " + orderBy + (downwards ? " DESC" : ""));
  }

  /** Puts a user's SQL in parentheses, even if it ends in a comment. */
  public static String enclose(String sql) {
    return "(" + sql + "\n)";
  }
}
