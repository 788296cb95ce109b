package io.rowtide.sink.task;

import io.rowtide.core.change.Change;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.masking.SinkRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** The buffers of all of a task's partitions. */
final class TaskBuffer implements AutoCloseable {
  private final Settings settings;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final Duration commitInterval;
  private final Map<TopicPartition, PartitionBuffer> partitions = new LinkedHashMap<>();

  /** As of the last flush. Only the task's thread may ask the consumer. */
  private Set<TopicPartition> assignment = Set.of();

  TaskBuffer(Settings settings, DeadLetters deadLetters, Duration commitInterval) {
    this.commitInterval = commitInterval;
    this.settings = settings;
    this.deadLetters = deadLetters;
    rules = new SinkRules(settings);
  }

  PartitionBuffer of(TopicPartition partition) {
    return partitions.computeIfAbsent(
        partition,
        unused ->
            new PartitionBuffer(
                partition,
                settings,
                rules,
                deadLetters,
                commitInterval,
                () -> hasSiblings(partition)));
  }

  Collection<PartitionBuffer> partitions() {
    return partitions.values();
  }

  List<StreamApplier> appliers() {
    List<StreamApplier> appliers = new ArrayList<>(partitions.size());
    partitions().forEach(partition -> appliers.addAll(partition.appliers()));
    return appliers;
  }

  void assign(Set<TopicPartition> assigned) {
    assignment = Set.copyOf(assigned);
  }

  /** Returns the newest record's timestamp. */
  long add(Collection<SinkRecord> records) {
    long newestMs = 0;
    PartitionBuffer partition = null;
    for (SinkRecord record : records) {
      if (partition == null || !partition.carries(record)) {
        partition = of(new TopicPartition(record.originalTopic(), record.originalKafkaPartition()));
      }
      partition.add(record);
      Long sentMs = record.timestamp();
      newestMs = sentMs == null ? newestMs : Math.max(newestMs, sentMs);
    }
    return newestMs;
  }

  /** Whether any record is yet to be decoded. */
  boolean hasWaiting() {
    return partitions().stream().anyMatch(partition -> partition.intake().hasWaiting());
  }

  /**
   * Decodes records that wait, at least one, until their changes fill so many bytes. A partition's
   * stay together, so that few tables are written at a time. Returns the weight of their changes.
   */
  int decode(long room) {
    int decoded = 0;
    long left = Math.max(1, room);
    for (PartitionBuffer partition : partitions()) {
      while (left > 0 && partition.intake().hasWaiting()) {
        for (Change change : partition.intake().decodeNext()) {
          decoded += FlushPolicy.weightOf(change);
          left -= change.bytes();
        }
      }
    }
    return decoded;
  }

  /** The heap of the events that have come since the writer last rested. */
  long arrivedBytes() {
    return appliers().stream().mapToLong(applier -> applier.buffer().arrivedBytes()).sum();
  }

  /** The heap of the events that wait to be written. */
  long bytes() {
    return appliers().stream().mapToLong(applier -> applier.buffer().bytes()).sum();
  }

  boolean hasSnapshot() {
    return appliers().stream().anyMatch(applier -> applier.buffer().hasSnapshot());
  }

  /** What has been read, held back to the first record that is not in a mirror. */
  Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> read) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(read);
    partitions.forEach(
        (partition, buffer) ->
            offsets.computeIfPresent(
                partition, (unused, next) -> buffer.committable(next.offset())));
    return offsets;
  }

  void remove(Collection<TopicPartition> revoked) {
    revoked.stream()
        .map(partitions::remove)
        .filter(Objects::nonNull)
        .forEach(PartitionBuffer::close);
  }

  @Override
  public void close() {
    partitions().forEach(PartitionBuffer::close);
  }

  private boolean hasSiblings(TopicPartition partition) {
    return assignment.stream()
        .anyMatch(other -> other.topic().equals(partition.topic()) && other.partition() > 0);
  }
}
