package io.rowtide.sink.ledger;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a mirror's rows without reading them.
 *
 * @param owned whether they are the sink's to replace and remove
 * @param mode the write mode that wrote them; null before any did
 * @param hasRows true only if there is certainly one, so that a mirror found empty has lost it
 * @param oldestSeq no row that stands for one of the source's was last seen before this {@code
 *     _seq}
 * @param truncatedSeq the {@code _seq} of the last truncate, or zero
 * @param flaggedSeq the {@code _seq} of the last dead letter that no snapshot has made good, or
 *     zero
 * @param stagedRows how many rows of an unfinished full refresh wait beside the mirror
 * @param sourceTimeMs the latest time of any event. No version begins or ends after it.
 * @param incompleteUntilMs until this source time, an update may find no row: an insert lacked
 *     cells that its source could not read back, as the row had moved on by then
 */
public record MirrorContents(
    boolean owned,
    @Nullable String mode,
    boolean hasRows,
    long oldestSeq,
    long truncatedSeq,
    long flaggedSeq,
    long stagedRows,
    long sourceTimeMs,
    long incompleteUntilMs) {
  public static final MirrorContents UNKNOWN =
      new MirrorContents(false, null, false, 0, 0, 0, 0, 0, 0);

  public MirrorContents withRows(boolean certain) {
    return new MirrorContents(
        owned,
        mode,
        certain,
        oldestSeq,
        truncatedSeq,
        flaggedSeq,
        stagedRows,
        sourceTimeMs,
        incompleteUntilMs);
  }

  public MirrorContents flaggedAt(long seq) {
    return new MirrorContents(
        owned,
        mode,
        hasRows,
        oldestSeq,
        truncatedSeq,
        Math.max(1, seq),
        stagedRows,
        sourceTimeMs,
        incompleteUntilMs);
  }

  public MirrorContents staging(long rows) {
    return new MirrorContents(
        owned,
        mode,
        hasRows,
        oldestSeq,
        truncatedSeq,
        flaggedSeq,
        rows,
        sourceTimeMs,
        incompleteUntilMs);
  }
}
