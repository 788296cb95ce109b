package io.rowtide.sink.ledger;

import io.rowtide.core.chain.Position;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream has come in its mirror: all that admission remembers.
 *
 * @param mark the position of the last event applied; null before any, and where there is no chain
 * @param offset the last Kafka offset whose events have all been applied, or -1
 * @param seq that event's {@code _seq}
 * @param generation the last generation whose opening event was applied
 * @param floor the {@code _seq} of that opening event
 * @param neededGeneration the generation that jumped a hole. Events of an older one are from a
 *     source that has forgotten that snapshot, and will not finish it.
 * @param snapshotting whether the mirror awaits the end of a snapshot
 */
public record StreamProgress(
    @Nullable Position mark,
    long offset,
    long seq,
    long generation,
    long floor,
    long neededGeneration,
    boolean snapshotting,
    SnapshotCoverage coverage) {

  public static final StreamProgress NONE =
      new StreamProgress(null, -1, 0, 0, 0, 0, false, SnapshotCoverage.NONE);

  /** The progress of a mirror that lost its rows, the last of which had this {@code _seq}. */
  public static StreamProgress lostAfter(long seq) {
    return new StreamProgress(null, -1, seq, 0, 0, seq + 1, false, SnapshotCoverage.NONE);
  }

  /** A mark with no offset lies within the partition's first batch. */
  public boolean hasHadEvent() {
    return offset >= 0 || mark != null;
  }

  /** Whether the mirror has lost its rows, and has had no event since. */
  public boolean isLost() {
    return !hasHadEvent() && neededGeneration > 0;
  }

  /** Whether the mirror has never had an event from this partition. */
  public boolean isNone() {
    return !hasHadEvent() && neededGeneration == 0;
  }

  /** The progress in another topic that has the same chain. */
  public StreamProgress withoutOffset() {
    return new StreamProgress(
        mark, 0, seq, generation, floor, neededGeneration, snapshotting, coverage);
  }

  /** The progress after more events of the same generation. */
  public StreamProgress movedTo(Position last, long lastOffset, long lastSeq) {
    return new StreamProgress(
        last, lastOffset, lastSeq, generation, floor, neededGeneration, snapshotting, coverage);
  }

  public StreamProgress withSeq(long later) {
    return new StreamProgress(
        mark, offset, later, generation, floor, neededGeneration, snapshotting, coverage);
  }

  /** The progress once the staged rows of this generation are lost: only a later one will do. */
  public StreamProgress withRunLost() {
    return new StreamProgress(mark, offset, seq, generation, floor, generation + 1, true, coverage);
  }

  /** The progress once the topic is known to be another, in which no offset proves an event new. */
  public StreamProgress withTopicRecreated() {
    return new StreamProgress(
        mark, Long.MAX_VALUE, seq, generation, floor, neededGeneration, snapshotting, coverage);
  }
}
