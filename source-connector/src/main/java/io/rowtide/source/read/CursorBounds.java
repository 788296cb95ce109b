package io.rowtide.source.read;

/**
 * The rows whose column is not NULL, at least {@code from} and below {@code to}, in ticks.
 *
 * @param to {@link Long#MAX_VALUE} for no bound
 */
public record CursorBounds(int column, CursorType cursorType, long from, long to) {
  public CursorBounds between(long newFrom, long newTo) {
    return new CursorBounds(column, cursorType, newFrom, newTo);
  }

  /** Writes one of the bounds as SQL. */
  public interface BoundWriter {
    String literal(CursorBounds bounds, long ticks);
  }

  public String condition(String quotedColumn, BoundWriter writer) {
    return quotedColumn
        + (cursorType.isBottom(from) ? " IS NOT NULL" : " >= " + writer.literal(this, from))
        + (to == Long.MAX_VALUE ? "" : " AND " + quotedColumn + " < " + writer.literal(this, to));
  }

  /** Only digits and signs, for a session that is in UTC. */
  public String literal(long ticks) {
    String text = cursorType.text(ticks);
    return cursorType == CursorType.NUMBER
        ? text
        : "'" + text.replace('T', ' ').replace("Z", "") + "'";
  }
}
