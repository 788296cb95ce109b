package io.rowtide.source.read;

/**
 * The rows whose column is not NULL, at least {@code from} and below {@code to}, in ticks.
 *
 * @param to {@link Long#MAX_VALUE} for no bound
 */
public record Span(int column, Axis axis, long from, long to) {
  public Span between(long newFrom, long newTo) {
    return new Span(column, axis, newFrom, newTo);
  }

  /** The SQL condition. Its bounds are only digits and signs, and its session must be in UTC. */
  public String condition(String quotedColumn) {
    return quotedColumn
        + (axis.isBottom(from) ? " IS NOT NULL" : " >= " + literal(from))
        + (to == Long.MAX_VALUE ? "" : " AND " + quotedColumn + " < " + literal(to));
  }

  private String literal(long ticks) {
    String text = axis.text(ticks);
    return axis == Axis.NUMBER ? text : "'" + text.replace('T', ' ').replace("Z", "") + "'";
  }
}
