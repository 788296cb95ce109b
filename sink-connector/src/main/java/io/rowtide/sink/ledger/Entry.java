package io.rowtide.sink.ledger;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.admit.Progress;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the ledger: what one partition has done to one mirror.
 *
 * @param revision changes with every write, and is what a compare-and-set compares
 * @param readOffset the partition has nothing below it that the mirror still needs. It passes
 *     tombstones, duplicates and transaction markers. It is -1 until a sink has recorded it.
 * @param schemaVersion the shape last applied, or zero
 */
public record Entry(
    int partition,
    String topic,
    TableId source,
    long revision,
    long readOffset,
    Progress progress,
    Contents contents,
    int schemaVersion,
    Status status,
    TransformState transforms) {

  /** The entry that is to replace this one. */
  public Entry next(Progress progress, Contents contents, int schemaVersion, Status status) {
    return new Entry(
        partition,
        topic,
        source,
        revision + 1,
        readOffset,
        progress,
        contents,
        schemaVersion,
        status,
        transforms);
  }

  public Entry next(Status status) {
    return next(progress, contents, schemaVersion, status);
  }

  public Entry readTo(long offset) {
    return new Entry(
        partition,
        topic,
        source,
        revision,
        offset,
        progress,
        contents,
        schemaVersion,
        status,
        transforms);
  }

  public Entry with(TransformState state) {
    return new Entry(
        partition,
        topic,
        source,
        revision,
        readOffset,
        progress,
        contents,
        schemaVersion,
        status,
        state);
  }

  /** The entry with a status, or else with that of a mirror which is taking changes. */
  public Entry showing(@Nullable Status trouble) {
    Status shown = trouble == null ? Status.running(progress, contents, transforms) : trouble;
    return new Entry(
        partition,
        topic,
        source,
        revision,
        readOffset,
        progress,
        contents,
        schemaVersion,
        shown,
        transforms);
  }

  /** The entry that is to replace this one. A gap, a block or an orphan stays what it is. */
  public Entry next(TransformState state) {
    boolean stays =
        Stream.of(Status.GAP, Status.BLOCKED, Status.ORPHANED, Status.RELEASED)
            .anyMatch(status::is);
    return next(status).with(state).showing(stays || progress.isNone() ? status : null);
  }

  /** Where the partition must be read from, if the mirror is to miss nothing. */
  public long nextOffset() {
    return Math.max(readOffset, progress.offset() + 1);
  }

  /** The entry once the table is the user's, to keep or to drop. */
  public Entry released() {
    return next(progress, Contents.UNKNOWN, schemaVersion, new Status(Status.RELEASED, null));
  }

  /** False if an earlier release wrote it last, which recorded only the offsets of events. */
  public boolean hasReadOffset() {
    return readOffset > progress.offset();
  }
}
