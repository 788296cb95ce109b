package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.admit.Progress;

/**
 * One row of the ledger: what one partition has done to one mirror.
 *
 * @param revision changes with every write, and is what a compare-and-set compares
 * @param schemaVersion the shape last applied, or zero
 */
public record Entry(
    int partition,
    String topic,
    TableId source,
    long revision,
    Progress progress,
    Contents contents,
    int schemaVersion,
    Status status) {

  /** The entry that is to replace this one. */
  public Entry next(Progress progress, Contents contents, int schemaVersion, Status status) {
    return new Entry(
        partition, topic, source, revision + 1, progress, contents, schemaVersion, status);
  }

  public Entry next(Status status) {
    return next(progress, contents, schemaVersion, status);
  }
}
