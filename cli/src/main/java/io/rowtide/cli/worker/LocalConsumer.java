package io.rowtide.cli.worker;

import io.rowtide.cli.topic.LocalCodec;
import io.rowtide.cli.topic.LocalRecord;
import io.rowtide.cli.topic.PartitionLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * A sink task's place in its partitions. It is a Kafka consumer as far as the task asks one for
 * offsets, and Kafka's stand-in supplies the rest of that interface. For the task's thread.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
final class LocalConsumer extends MockConsumer<byte[], byte[]> {
  private static final long POLL_BYTES = 2 << 20;

  private final Map<TopicPartition, PartitionLog> assigned = new HashMap<>();
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private final Set<TopicPartition> pausedByTask = new HashSet<>();

  /** The partition whose turn it is comes first. */
  private final Deque<PartitionLog> turns = new ArrayDeque<>();

  private final LocalCodec codec = new LocalCodec();
  private boolean allPaused;

  /** Those that the task has paused for a reason of their own. */
  private Set<TopicPartition> held = Set.of();

  @SuppressWarnings("deprecation") // Kafka 3 has no other constructor.
  LocalConsumer() {
    super(org.apache.kafka.clients.consumer.OffsetResetStrategy.EARLIEST);
  }

  void add(PartitionLog partition) {
    assigned.put(partition.id(), partition);
    turns.add(partition);
    positions.put(
        partition.id(),
        partition.committed().map(OffsetAndMetadata::offset).orElseGet(partition::start));
  }

  void setAllPaused(boolean paused) {
    allPaused = paused;
  }

  /** Adds the next records, and returns whether there were any. */
  boolean fetch(List<SinkRecord> records) {
    long room = POLL_BYTES;
    for (int left = allPaused ? 0 : turns.size(); left > 0 && room > 0; left--) {
      PartitionLog partition = turns.remove();
      turns.add(partition);
      if (!pausedByTask.contains(partition.id())) {
        PartitionLog.Fetched fetched = read(partition, room);
        positions.put(partition.id(), fetched.next());
        for (LocalRecord record : fetched.records()) {
          records.add(codec.decode(partition.id(), record));
          room -= record.bytes();
        }
      }
    }
    return !records.isEmpty();
  }

  /**
   * Makes a call of the task that may wait for a slow target. A busy task pauses all its partitions
   * while it works through what it has, and those are not held.
   */
  void work(boolean busy, Runnable call) {
    held = busy && pausedByTask.size() == assigned.size() ? held : Set.copyOf(pausedByTask);
    List<PartitionLog> wanted =
        turns.stream().filter(partition -> !allPaused && !held.contains(partition.id())).toList();
    wanted.forEach(PartitionLog::beginWork);
    try {
      call.run();
      wanted.forEach(partition -> partition.endWork(true));
    } finally {
      wanted.forEach(partition -> partition.endWork(false));
    }
  }

  /** Returns whether any of the offsets is news. */
  boolean commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    boolean any = false;
    for (Map.Entry<TopicPartition, OffsetAndMetadata> offset : offsets.entrySet()) {
      any |= logOf(offset.getKey()).commit(offset.getValue());
    }
    return any;
  }

  @Override
  public Set<TopicPartition> assignment() {
    return assigned.keySet();
  }

  @Override
  public void seek(TopicPartition partition, long offset) {
    positions.put(partition, offset);
  }

  @Override
  public long position(TopicPartition partition, Duration timeout) {
    return Objects.requireNonNull(positions.get(partition));
  }

  @Override
  public void pause(Collection<TopicPartition> partitions) {
    pausedByTask.addAll(partitions);
  }

  @Override
  public void resume(Collection<TopicPartition> partitions) {
    partitions.forEach(pausedByTask::remove);
  }

  @Override
  public Set<TopicPartition> paused() {
    return allPaused ? assigned.keySet() : pausedByTask;
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> committed(
      Set<TopicPartition> partitions, Duration timeout) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    partitions.forEach(id -> logOf(id).committed().ifPresent(offset -> offsets.put(id, offset)));
    return offsets;
  }

  @Override
  public Map<TopicPartition, Long> beginningOffsets(
      Collection<TopicPartition> partitions, Duration timeout) {
    return partitions.stream().collect(Collectors.toMap(id -> id, id -> logOf(id).start()));
  }

  @Override
  public Map<TopicPartition, Long> endOffsets(
      Collection<TopicPartition> partitions, Duration timeout) {
    return partitions.stream().collect(Collectors.toMap(id -> id, id -> logOf(id).end()));
  }

  private PartitionLog.Fetched read(PartitionLog partition, long room) {
    try {
      return partition.read(position(partition.id(), Duration.ZERO), room);
    } catch (IOException e) {
      throw new ConnectException(
          "Cannot read the records of %s in the state folder: %s".formatted(partition.id(), e), e);
    }
  }

  private PartitionLog logOf(TopicPartition id) {
    return Objects.requireNonNull(assigned.get(id));
  }
}
