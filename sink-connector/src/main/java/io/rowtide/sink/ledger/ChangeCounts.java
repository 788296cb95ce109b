package io.rowtide.sink.ledger;

/** Events to add to a mirror's counts. A snapshot's rows count as inserted. */
public record ChangeCounts(
    long inserted, long updated, long deleted, long duplicates, long flagged) {
  public static final ChangeCounts NONE = new ChangeCounts(0, 0, 0, 0, 0);

  public ChangeCounts minus(ChangeCounts earlier) {
    return new ChangeCounts(
        inserted - earlier.inserted,
        updated - earlier.updated,
        deleted - earlier.deleted,
        duplicates - earlier.duplicates,
        flagged - earlier.flagged);
  }

  public ChangeCounts plus(ChangeCounts more) {
    return new ChangeCounts(
        inserted + more.inserted,
        updated + more.updated,
        deleted + more.deleted,
        duplicates + more.duplicates,
        flagged + more.flagged);
  }
}
