package io.rowtide.source.capture.table;

import io.rowtide.core.chain.Position;
import io.rowtide.source.capture.snapshot.ChunkSource;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionColumn;
import io.rowtide.source.partition.PartitionDdl;
import io.rowtide.source.partition.PartitionMap;
import io.rowtide.source.partition.StoredPartitions;
import io.rowtide.source.partition.TickRanges;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's map of partitions, and the reading that their changes have made it owe. That goes
 * through the stages below. A restart takes all of it as waiting, since a new task reads nothing
 * until its stream has caught up.
 */
public final class PartitionState {
  /** A map that holds only from a point in the log on. */
  private record Coming(PartitionMap map, LogPoint point) {}

  private @Nullable PartitionMap map;
  private @Nullable Coming coming;

  private PartitionChanges noticed = PartitionChanges.NONE;

  /**
   * The catalog can be ahead of the stream. Until that has passed the point, it may bring rows of a
   * dropped partition, and they would count as newer than a reading.
   */
  private PartitionChanges ahead = PartitionChanges.NONE;

  private LogPoint aheadUntil = LogPoint.PASSED;
  private PartitionChanges waiting;
  private PartitionChanges reading = PartitionChanges.NONE;

  /** In Kafka, but not yet in a stored offset. */
  private PartitionChanges sent = PartitionChanges.NONE;

  private Position sentUpTo = Position.START;

  PartitionState(StoredPartitions from) {
    map = from.map();
    waiting = from.owed();
  }

  public Optional<PartitionMap> map() {
    return Optional.ofNullable(map);
  }

  /** Takes the map of a catalog that has been compared with the last one. */
  public void setMap(PartitionMap latest) {
    requireColumn(latest.column());
    map = latest;
  }

  /** Forgets a map of any other column. */
  public void requireColumn(PartitionColumn column) {
    if ((map != null && !map.column().equals(column))
        || (coming != null && !coming.map().column().equals(column))) {
      forgetMap();
    }
  }

  /** The ranges that are owed then say nothing, so the whole table is. */
  public void forgetMap() {
    map = null;
    coming = null;
    noticed = noticed.unbounded();
    ahead = ahead.unbounded();
    waiting = waiting.plus(reading).plus(sent).unbounded();
  }

  /**
   * Where the log names partitions, the map must stand as of the stream's place. So that of a
   * catalog waits until the stream has passed the point at which it was read.
   */
  public void expectMap(PartitionMap latest, LogPoint point) {
    coming = new Coming(latest, point);
  }

  public boolean expectsMap() {
    return coming != null;
  }

  /** Takes a statement at the stream's place. */
  public void follow(PartitionDdl ddl) {
    if (!ddl.bounded()) {
      owe(PartitionChanges.WHOLE);
    }
    for (String name : ddl.altered()) {
      owe(
          map()
              .flatMap(known -> known.valuesOf(name))
              .map(PartitionChanges::of)
              .orElse(PartitionChanges.WHOLE));
    }
    for (String name : ddl.removed()) {
      map = map == null ? null : map.without(name);
      coming = coming == null ? null : new Coming(coming.map().without(name), coming.point());
    }
  }

  public void owe(PartitionChanges changes) {
    noticed = noticed.plus(changes);
  }

  /** Moves on what awaits a point in the log. To be called only between the log's statements. */
  public void advance(ChunkSource source) throws SQLException {
    if (coming != null && coming.point().isPassed()) {
      map = coming.map();
      coming = null;
    }
    if (ahead.isEmpty() && !noticed.isEmpty()) {
      aheadUntil = source.now();
      ahead = noticed;
      noticed = PartitionChanges.NONE;
    }
    if (!ahead.isEmpty() && aheadUntil.isPassed()) {
      waiting = waiting.plus(ahead);
      ahead = PartitionChanges.NONE;
    }
  }

  public boolean owesAny() {
    return !(noticed.isEmpty()
        && ahead.isEmpty()
        && waiting.isEmpty()
        && reading.isEmpty()
        && sent.isEmpty());
  }

  /** Whether a snapshot should begin now. */
  public boolean awaitsSnapshot() {
    return waiting.whole();
  }

  /** What the sinks may lack, or have too much of. */
  public PartitionChanges unread() {
    return noticed.plus(ahead).plus(waiting).plus(reading);
  }

  /** The span to read next. Those that were owed first come first, so that none starves. */
  public Optional<TickRanges.Span> nextSpan() {
    if (reading.isEmpty() && map != null && !waiting.whole()) {
      reading =
          new PartitionChanges(false, map.column().widen(waiting.values()), waiting.departed());
      waiting = PartitionChanges.NONE;
    }
    return reading.values().spans().stream().findFirst();
  }

  /** Notes that Kafka has the span's events, of which none is past this position. */
  public void spanDelivered(TickRanges.Span span, Position last) {
    TickRanges done = TickRanges.of(span.from(), span.to());
    TickRanges left = reading.values().intersect(done.complement());
    reading =
        left.isEmpty()
            ? PartitionChanges.NONE
            : new PartitionChanges(false, left, reading.departed());
    sent = sent.plus(PartitionChanges.of(done));
    sentUpTo = last;
  }

  /**
   * Whether a stored offset that has reached this position settles some ranges. A successor that
   * began before their events could carry a sink past a loss of those, and must then send them
   * again.
   */
  public boolean isSettledBy(Position stored) {
    return !sent.isEmpty() && !sentUpTo.isAfter(stored);
  }

  public void settle() {
    sent = PartitionChanges.NONE;
  }

  /** A snapshot has read its first rows, and so stands for all that the stream has passed. */
  public void snapshotBegins() {
    waiting = PartitionChanges.NONE;
    reading = PartitionChanges.NONE;
    settle();
  }

  StoredPartitions state() {
    return map == null && !owesAny()
        ? StoredPartitions.NONE
        : new StoredPartitions(map, unread().plus(sent));
  }
}
