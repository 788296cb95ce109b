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
 * @param after a {@link RowStream#position} in that order to go on from; empty for the start
 * @param keys if not empty, only the rows with these keys, in the engine's own text
 * @param withoutKey only the rows with a NULL in their key
 */
public record Select(
    List<Integer> order,
    boolean descending,
    @Nullable CursorBounds bounds,
    List<String> after,
    List<List<String>> keys,
    boolean withoutKey,
    Filter filter,
    int limit) {
  public static final int ALL = Integer.MAX_VALUE;

  /** A further condition, such as the user's, and the values of its parameters. */
  public record Filter(String sql, List<Object> values) {
    public static final Filter NONE = new Filter("", List.of());
  }

  public static Select inOrder(
      List<Integer> order, @Nullable CursorBounds bounds, List<String> after, int limit) {
    return new Select(order, false, bounds, after, List.of(), false, Filter.NONE, limit);
  }

  public static Select highest(CursorBounds bounds) {
    return new Select(
        List.of(bounds.column()), true, bounds, List.of(), List.of(), false, Filter.NONE, 1);
  }

  public static Select among(List<List<String>> keys) {
    return new Select(List.of(), false, null, List.of(), keys, false, Filter.NONE, ALL);
  }

  public static Select anyWithoutKey() {
    return new Select(List.of(), false, null, List.of(), List.of(), true, Filter.NONE, 1);
  }

  public Select where(Filter condition) {
    return new Select(order, descending, bounds, after, keys, withoutKey, condition, limit);
  }

  public boolean isByCursor() {
    return bounds != null && !order.isEmpty() && order.get(0) == bounds.column();
  }

  /** Whether it reads only a part of the table, and so may give up and be tried again. */
  public boolean isResumable() {
    return limit != ALL || !keys.isEmpty();
  }

  /**
   * The WHERE and ORDER BY clauses.
   *
   * @param keyCondition the engine's SQL for {@link #after} or {@link #keys}; empty for none
   */
  public String clauses(
      Shape shape,
      UnaryOperator<String> quote,
      CursorBounds.BoundWriter writer,
      String keyCondition,
      String orderBy) {
    List<String> conditions = new ArrayList<>();
    if (!filter.sql().isEmpty()) {
      conditions.add(enclose(filter.sql()));
    }
    if (bounds != null) {
      String cursor = quote.apply(shape.columns().get(bounds.column()).name());
      conditions.add(bounds.condition(cursor, writer));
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
        + (order.isEmpty() ? "" : " ORDER BY " + orderBy + (descending ? " DESC" : ""));
  }

  /** For an engine that has LIMIT. */
  public String limitClause() {
    return limit == ALL ? "" : " LIMIT " + limit;
  }

  /** Puts a user's SQL in parentheses, even if it ends in a comment. */
  public static String enclose(String sql) {
    return "(" + sql + "\n)";
  }
}
