package io.rowtide.sink.apply.collapse;

import io.rowtide.core.change.Row;
import java.util.List;

/**
 * What a run of changes comes to, with each key in one list. Apply them in this order: keys can be
 * equal to the database and not to Java, as 1.0 and 1.00 are, so deletes must come first.
 *
 * @param upserts whole rows that may have an earlier version
 * @param inserts whole rows that should have none
 * @param patches rows with unchanged cells. Each updates its row if that exists. If not, the row is
 *     yet to be snapshotted, or already gone.
 */
public record Writes(List<Row> deletes, List<Row> upserts, List<Row> inserts, List<Row> patches) {

  public boolean addsRows() {
    return !upserts.isEmpty() || !inserts.isEmpty();
  }
}
