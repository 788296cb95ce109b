package io.rowtide.sink.task;

import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** How far one partition has been read without a break, and who chose where that began. */
final class PartitionCursor {
  /** What an offset's metadata begins with, if the ledger had come as far when it was committed. */
  private static final String VOUCHED = "rowtide ";

  private static final long NONE = Long.MAX_VALUE;

  /** Why the reading began where it did. */
  enum Origin {
    /** This sink committed that offset, so a ledger that is below it has gone back. */
    SINK,
    /** A person set it, or a release that did not sign its offsets. */
    OTHER,
    /** The group has no offset. */
    NONE
  }

  private Origin origin = Origin.NONE;
  private String routedTopic;
  private long began;
  private long next = -1;

  /** The first offset that was passed over, until it is known that Kafka still had it. */
  private long skippedFrom = NONE;

  /** Offsets are also passed over within one poll, but only a new fetch can follow a removal. */
  private boolean inPoll;

  private boolean seekIsDue;

  /** Where Connect has been asked to seek to. It may commit what was read before it does so. */
  private long sought = NONE;

  PartitionCursor(String topic) {
    routedTopic = topic;
  }

  /** Takes the consumer's position, and the group's offset if it has one. */
  void open(long position, @Nullable OffsetAndMetadata committed) {
    next = position;
    began = Math.max(0, position);
    if (committed != null && committed.metadata().startsWith(VOUCHED)) {
      origin = Origin.SINK;
      routedTopic = committed.metadata().substring(VOUCHED.length());
    } else if (committed != null) {
      origin = Origin.OTHER;
    }
  }

  Origin origin() {
    return origin;
  }

  long began() {
    return began;
  }

  /** The topic's name after transforms. The offset keeps it, for when no record comes to tell. */
  String routedTopic() {
    return routedTopic;
  }

  void route(String name) {
    routedTopic = name;
  }

  OffsetAndMetadata commit(long offset, boolean hasEntry) {
    return new OffsetAndMetadata(
        Math.min(offset, seekIsDue ? next : sought),
        hasEntry || origin == Origin.SINK ? VOUCHED + routedTopic : "");
  }

  /** By now Connect has made any seek that it was asked for. */
  void beginPoll() {
    sought = NONE;
  }

  /** Takes a record's offset. */
  void read(long offset) {
    if (!inPoll) {
      moveTo(offset);
      inPoll = true;
    }
    next = offset + 1;
  }

  /**
   * Takes the consumer's position. Markers move it, but so does a reset to the partition's start.
   */
  void moveTo(long position) {
    if (next >= 0 && position > next && !seekIsDue) {
      skippedFrom = Math.min(skippedFrom, next);
      next = position;
    }
  }

  boolean hasSkipped() {
    return skippedFrom != NONE;
  }

  /** Says that nothing was lost so far, or that the loss has been dealt with. */
  void forgetSkip() {
    skippedFrom = NONE;
  }

  /** Every record below this offset has been read. */
  long readTo() {
    return Math.min(skippedFrom, Math.max(0, next));
  }

  /** Goes on from the partition's start, if that is later. */
  void startAt(long start) {
    next = Math.max(next, start);
    forgetSkip();
  }

  void rewind(long offset) {
    origin = Origin.SINK;
    began = offset;
    next = offset;
    seekIsDue = true;
    forgetSkip();
  }

  /** While this holds, the records that come are from before a rewind. */
  boolean isSeeking() {
    return seekIsDue;
  }

  /** Returns where to seek to, if anywhere. */
  OptionalLong endPoll() {
    OptionalLong seek = seekIsDue ? OptionalLong.of(next) : OptionalLong.empty();
    sought = seek.orElse(NONE);
    inPoll = false;
    seekIsDue = false;
    return seek;
  }
}
