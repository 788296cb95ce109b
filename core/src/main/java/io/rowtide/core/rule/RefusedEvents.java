package io.rowtide.core.rule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The events that Rowtide's transforms have refused, on the thread of a sink task that can hold a
 * table for them. Connect runs a transform before the task sees the record, and would fail the
 * whole task for whatever that throws.
 */
public final class RefusedEvents implements AutoCloseable {
  private static final ThreadLocal<@Nullable RefusedEvents> OF_THREAD = new ThreadLocal<>();
  private static final Schema REASON = SchemaBuilder.string().name("io.rowtide.Refusal").build();

  /** For each refused event, a record at its offset with only the reason. */
  private final List<SinkRecord> standIns = new ArrayList<>();

  /** Takes the refusals on this thread, until it is closed. */
  public RefusedEvents() {
    OF_THREAD.set(this);
  }

  /** Returns whether a task will hold the event's table, so that the transform may drop it. */
  public static boolean report(ConnectRecord<?> record, String reason) {
    RefusedEvents listener = OF_THREAD.get();
    if (listener == null || !(record instanceof SinkRecord event)) {
      return false;
    }
    listener.standIns.add(
        event.newRecord(
            event.topic(),
            event.kafkaPartition(),
            null,
            null,
            REASON,
            reason,
            event.timestamp(),
            List.of()));
    return true;
  }

  /** A poll's records, with a stand-in in the place of each refused event. */
  public Collection<SinkRecord> among(Collection<SinkRecord> records) {
    return standIns.isEmpty()
        ? records
        : Stream.concat(records.stream(), standIns.stream())
            .sorted(Comparator.comparingLong(SinkRecord::originalKafkaOffset))
            .toList();
  }

  /** Empty unless the record is a stand-in. */
  @SuppressWarnings("ReferenceEquality") // No record from Kafka can pass for one.
  public static Optional<String> reasonIn(SinkRecord record) {
    return record.valueSchema() == REASON ? Optional.of((String) record.value()) : Optional.empty();
  }

  /** For a poll that the task has taken. */
  public void clear() {
    standIns.clear();
  }

  /** For partitions whose records Connect will not give this task again. */
  public void forget(Collection<TopicPartition> revoked) {
    standIns.removeIf(
        each ->
            revoked.contains(
                new TopicPartition(each.originalTopic(), each.originalKafkaPartition())));
  }

  @Override
  public void close() {
    OF_THREAD.remove();
  }
}
