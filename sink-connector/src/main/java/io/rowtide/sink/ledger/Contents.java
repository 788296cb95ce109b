package io.rowtide.sink.ledger;

/**
 * What is known of a mirror's rows without reading them.
 *
 * @param owned whether they are the sink's to replace and remove
 * @param hasRows true only if there is certainly one, so that a mirror found empty has lost it
 * @param oldestSeq no row's {@code _seq} is below this
 * @param truncatedSeq the {@code _seq} of the last truncate, or zero
 * @param flaggedSeq the {@code _seq} of the last dead letter that no snapshot has made good, or
 *     zero
 * @param stagedRows how many rows of an unfinished full refresh wait beside the mirror
 */
public record Contents(
    boolean owned,
    boolean hasRows,
    long oldestSeq,
    long truncatedSeq,
    long flaggedSeq,
    long stagedRows) {

  public static final Contents UNKNOWN = new Contents(false, false, 0, 0, 0, 0);

  public Contents withRows(boolean certain) {
    return new Contents(owned, certain, oldestSeq, truncatedSeq, flaggedSeq, stagedRows);
  }

  public Contents flaggedAt(long seq) {
    return new Contents(owned, hasRows, oldestSeq, truncatedSeq, Math.max(1, seq), stagedRows);
  }

  public Contents staging(long rows) {
    return new Contents(owned, hasRows, oldestSeq, truncatedSeq, flaggedSeq, rows);
  }
}
