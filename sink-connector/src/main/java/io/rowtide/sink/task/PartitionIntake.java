package io.rowtide.sink.task;

import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.intake.RecordDecoder;
import io.rowtide.sink.metrics.PartitionMetrics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one partition's records into its streams' buffers. A batch takes many times its record's
 * size in the heap, so it waits as bytes until the task has room, and so does what follows it.
 */
final class PartitionIntake {
  private final PartitionStreams streams;
  private final PartitionCursor cursor;
  private final PartitionMetrics metrics;
  private final RecordDecoder decoder;
  private final Deque<SinkRecord> waiting = new ArrayDeque<>();
  private @Nullable UnreadableRecord obstacle;
  private long decodedAtMs;

  // A record that cannot be read names no table. It flags that of its neighbours, once there is
  // one.
  private int unreadable;
  private long firstUnreadable = StreamBuffer.SETTLED;

  PartitionIntake(
      PartitionStreams streams,
      PartitionCursor cursor,
      PartitionMetrics metrics,
      RecordDecoder decoder) {
    this.streams = streams;
    this.cursor = cursor;
    this.metrics = metrics;
    this.decoder = decoder;
  }

  RecordDecoder decoder() {
    return decoder;
  }

  /** The record that holds all later ones up, if there is one. */
  @Nullable UnreadableRecord obstacle() {
    return obstacle;
  }

  void add(SinkRecord record) {
    if (cursor.isSeeking() || obstacle != null) {
      return;
    }
    cursor.read(record.originalKafkaOffset());
    if (hasWaiting() || (BatchRecord.isBatch(record) && !decoder.isLookingBack())) {
      waiting.add(record);
    } else {
      decodeOrBlock(record);
    }
  }

  boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  /** Decodes the first record that waits. Returns its changes. */
  List<Change> decodeNext() {
    decodedAtMs = System.currentTimeMillis();
    return decodeOrBlock(waiting.remove());
  }

  /** When a record that had waited was last decoded. */
  long decodedAtMs() {
    return decodedAtMs;
  }

  /** The first offset whose events are in no buffer, or else the greatest there is. */
  long firstUndecoded() {
    long first = Math.min(firstUnreadable, decoder.firstDeferred());
    if (hasWaiting()) {
      first = Math.min(first, waiting.element().originalKafkaOffset());
    }
    return obstacle == null ? first : Math.min(first, obstacle.offset());
  }

  private List<Change> decodeOrBlock(SinkRecord record) {
    long undecoded = Math.min(record.originalKafkaOffset(), decoder.firstDeferred());
    try {
      return decode(record, undecoded);
    } catch (TableBlockedException refusal) {
      obstacle = UnreadableRecord.of(record, undecoded, refusal);
      waiting.clear();
      metrics.failed();
      return List.of();
    }
  }

  private List<Change> decode(SinkRecord record, long undecoded) {
    Optional<TableRemovalNotice> departure = TableRemovalNotice.of(record);
    if (departure.isPresent()) {
      streams
          .bufferOf(departure.get().table(), record.topic())
          .add(departure.get(), record.originalKafkaOffset());
      return List.of();
    } else if (!decoder.wants(record)) {
      return List.of();
    }
    List<Change> changes = decoder.decode(record);
    if (changes == null) {
      unreadable++;
      firstUnreadable = Math.min(firstUnreadable, undecoded);
    } else if (!changes.isEmpty()) {
      streams
          .bufferOf(changes.get(0).shape().table(), record.topic())
          .add(changes, record, decoder);
      Link link = changes.get(0).link();
      if (cursor.hasSkipped() && link != null && link.prev() != null && streams.all().size() == 1) {
        // The chain will tell, at no cost.
        cursor.forgetSkip();
      }
    }
    StreamBuffer current = streams.current();
    if (unreadable > 0 && current != null) {
      current.flag(unreadable, firstUnreadable);
      unreadable = 0;
      firstUnreadable = StreamBuffer.SETTLED;
    }
    return changes == null ? List.of() : changes;
  }
}
