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

  /** Writes one end of a span as SQL. */
  public interface Ends {
    String literal(Span span, long ticks);
  }

  public String condition(String quotedColumn, Ends ends) {
    return quotedColumn
        + (axis.isBottom(from) ? " IS NOT NULL" : " >= " + ends.literal(this, from))
        + (to == Long.MAX_VALUE ? "" : " AND " + quotedColumn + " < " + ends.literal(this, to));
  }

  /** Only digits and signs, for a session that is in UTC. */
  public String literal(long ticks) {
    String text = axis.text(ticks);
    return axis == Axis.NUMBER ? text : "'" + text.replace('T', ' ').replace("Z", "") + "'";
  }
}
