package io.rowtide.sink.task;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** The partitions that a task has paused, so that their held tables keep their place in Kafka. */
final class PausedPartitions {
  private final SinkTaskContext context;
  private final TaskConsumer consumer;

  /**
   * Connect keeps a partition paused if a rebalance gives it back, so this outlives the buffers.
   */
  private final Set<TopicPartition> paused = new HashSet<>();

  PausedPartitions(SinkTaskContext context, TaskConsumer consumer) {
    this.context = context;
    this.consumer = consumer;
  }

  /**
   * Pauses those that have no use for more records, and resumes the others. While any record is yet
   * to be decoded, all are paused: a task holds no more than one poll's.
   */
  void follow(Collection<PartitionBuffer> partitions) {
    boolean waiting = partitions.stream().anyMatch(partition -> partition.intake().hasWaiting());
    for (PartitionBuffer partition : partitions) {
      boolean full = waiting || partition.isFull();
      if (full && paused.add(partition.id())) {
        context.pause(partition.id());
      } else if (!full && paused.remove(partition.id())) {
        context.resume(partition.id());
      }
    }
  }

  /** Whether Connect has paused the whole task. It then resumes no partition when asked to. */
  boolean isTaskPaused() {
    Set<TopicPartition> all = consumer.paused();
    if (all.isEmpty() || !paused.containsAll(all)) {
      return !all.isEmpty();
    }
    TopicPartition any = all.iterator().next();
    context.resume(any);
    boolean stillPaused = consumer.paused().contains(any);
    context.pause(any);
    return stillPaused;
  }
}
