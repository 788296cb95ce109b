package io.rowtide.cli.worker;

import io.rowtide.cli.topic.PartitionLog;
import io.rowtide.cluster.config.ConnectorConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** Drives a sink task as Connect's loop does: commit, seek, poll, put. */
final class SinkRunner extends TaskRunner {
  /** A commit waits for the task's writer, so a busy task is asked no more often than this. */
  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);

  /** A task that can wait longer than this for its next poll has written all that it can. */
  private static final Duration BUSY = Duration.ofMillis(50);

  /** Each assignment costs a reading of the ledger, and new topics often come together. */
  private static final Duration ASSIGN_INTERVAL = Duration.ofMillis(100);

  private static final Duration LONGEST_POLL = Duration.ofMinutes(1);

  private final SinkTask task;
  private final Predicate<PartitionLog> isOwn;
  private final DeadLetterFile deadLetters;
  private final LocalConsumer consumer = new LocalConsumer();
  private final LocalSinkContext context;

  /** For each partition, the offset after the last record that the task has taken. */
  private final Map<TopicPartition, OffsetAndMetadata> taken = new HashMap<>();

  private int partitionsSeen;
  private long assignedNanos = System.nanoTime() - ASSIGN_INTERVAL.toNanos();
  private long committedNanos = System.nanoTime();

  /** {@code isOwn} is asked once of each partition, in their order. */
  SinkRunner(
      SinkTask task,
      ConnectorConfig config,
      StateKeeper state,
      Predicate<PartitionLog> isOwn,
      DeadLetterFile deadLetters) {
    super(config, state);
    this.task = task;
    this.isOwn = isOwn;
    this.deadLetters = deadLetters;
    context = new LocalSinkContext(config.settings(), consumer, deadLetters);
  }

  @Override
  protected void work() {
    try (TransformChain<SinkRecord> transforms = new TransformChain<>(config)) {
      task.initialize(context);
      task.start(config.settings());
      try {
        while (!isStopping()) {
          deliver(poll(), transforms);
        }
      } finally {
        commit();
        task.close(consumer.assignment());
      }
    } finally {
      task.stop();
    }
  }

  private List<SinkRecord> poll() {
    consumer.setAllPaused(followPause());
    Duration timeout = ObjectUtils.min(context.timeout(), LONGEST_POLL);
    if (!isBusy() || isPast(committedNanos, COMMIT_INTERVAL)) {
      consumer.work(isBusy(), this::commit);
    }
    context.takeSeeks().forEach(this::seek);
    if (hasNewPartitions()) {
      timeout = isPast(assignedNanos, ASSIGN_INTERVAL) ? assign() : ObjectUtils.min(timeout, BUSY);
    }
    boolean knowsAll = !hasNewPartitions();
    List<SinkRecord> records = new ArrayList<>();
    state
        .signal()
        .await(
            timeout,
            () -> consumer.fetch(records) || hasOrders() || (knowsAll && hasNewPartitions()));
    return records;
  }

  /** A task that has no room during an outage refuses the records, and is given them again. */
  private void deliver(List<SinkRecord> records, TransformChain<SinkRecord> transforms) {
    List<SinkRecord> transformed = new ArrayList<>(records.size());
    for (SinkRecord record : records) {
      transform(record, transforms).ifPresent(transformed::add);
    }
    while (!isStopping()) {
      try {
        consumer.work(isBusy(), () -> task.put(transformed));
        records.forEach(
            record ->
                take(
                    new TopicPartition(record.topic(), record.kafkaPartition()),
                    record.kafkaOffset() + 1));
        return;
      } catch (RetriableException full) {
        commit();
        do {
          state.signal().await(context.timeout(), this::hasOrders);
        } while (followPause() && !isStopping());
      }
    }
  }

  private Optional<SinkRecord> transform(SinkRecord record, TransformChain<SinkRecord> transforms) {
    try {
      return Optional.ofNullable(transforms.apply(record));
    } catch (RuntimeException refused) {
      if (!deadLetters.isAskedFor()) {
        throw refused;
      }
      deadLetters.write(record, refused);
      return Optional.empty();
    }
  }

  private boolean isBusy() {
    return context.timeout().compareTo(BUSY) <= 0;
  }

  private boolean hasNewPartitions() {
    return state.topics().partitions().size() > partitionsSeen;
  }

  /** Returns how long the next poll may wait: not at all, so that the task looks at its ledger. */
  private Duration assign() {
    List<TopicPartition> added = new ArrayList<>();
    while (hasNewPartitions()) {
      PartitionLog partition = state.topics().partitions().get(partitionsSeen++);
      if (isOwn.test(partition)) {
        consumer.add(partition);
        take(partition.id(), consumer.position(partition.id(), Duration.ZERO));
        added.add(partition.id());
      }
    }
    if (!added.isEmpty()) {
      task.open(added);
      assignedNanos = System.nanoTime();
    }
    return Duration.ZERO;
  }

  private void seek(TopicPartition partition, long offset) {
    consumer.seek(partition, offset);
    take(partition, offset);
  }

  private void take(TopicPartition partition, long next) {
    taken.put(partition, new OffsetAndMetadata(next));
  }

  private void commit() {
    if (consumer.commit(task.preCommit(new HashMap<>(taken)))) {
      state.signal().raise();
    }
    committedNanos = System.nanoTime();
  }

  private static boolean isPast(long sinceNanos, Duration time) {
    return System.nanoTime() - sinceNanos >= time.toNanos();
  }
}
