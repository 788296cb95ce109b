package io.rowtide.sink.ledger;

/** Events to add to a mirror's counts. A snapshot's rows count as inserted. */
public record Counts(long inserted, long updated, long deleted, long duplicates, long flagged) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0);

  public Counts minus(Counts earlier) {
    return new Counts(
        inserted - earlier.inserted,
        updated - earlier.updated,
        deleted - earlier.deleted,
        duplicates - earlier.duplicates,
        flagged - earlier.flagged);
  }

  public Counts plus(Counts more) {
    return new Counts(
        inserted + more.inserted,
        updated + more.updated,
        deleted + more.deleted,
        duplicates + more.duplicates,
        flagged + more.flagged);
  }
}
