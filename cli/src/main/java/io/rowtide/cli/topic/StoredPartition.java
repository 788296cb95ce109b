package io.rowtide.cli.topic;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the state folder says of a partition.
 *
 * @param start the offset below which its records are gone
 * @param end the offset that its next record is to have
 * @param committed null until its sink has committed an offset
 */
public record StoredPartition(
    String topic,
    int partition,
    long start,
    long end,
    @Nullable Commit committed,
    List<Segment> segments) {
  /** A sink's offset, and its note on that. */
  public record Commit(long offset, String metadata) {}

  /** The offset that a file is named for, and the one after its last record. */
  public record Segment(long name, long end) {}
}
