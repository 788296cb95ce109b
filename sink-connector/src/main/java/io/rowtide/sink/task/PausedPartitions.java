package io.rowtide.sink.task;

import static java.util.stream.Collectors.toCollection;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** The partitions that a task has paused, so that their held tables keep their place in Kafka. */
final class PausedPartitions {
  private static final long PART_WAIT_MS = 2_000;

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

  /** Connect may have forgotten the pause of a partition that has been away. */
  void open(Collection<TopicPartition> partitions) {
    partitions.stream().filter(paused::remove).forEach(context::resume);
  }

  /**
   * Pauses those that have no use for more records, and resumes the others. While any record is yet
   * to be decoded, all are paused: a task holds no more than one poll's.
   */
  void follow(Collection<PartitionBuffer> partitions, long budget) {
    boolean waiting = partitions.stream().anyMatch(partition -> partition.intake().hasWaiting());
    Set<PartitionBuffer> outOfTurn = outOfTurn(partitions, budget);
    for (PartitionBuffer partition : partitions) {
      boolean full = waiting || partition.isFull() || outOfTurn.contains(partition);
      if (full && paused.add(partition.id())) {
        context.pause(partition.id());
      } else if (!full && paused.remove(partition.id())) {
        context.resume(partition.id());
      }
    }
  }

  /**
   * Large rows that would outgrow the budget take turns, for as long as one's parts keep coming.
   */
  private static Set<PartitionBuffer> outOfTurn(Collection<PartitionBuffer> all, long budget) {
    ToLongFunction<PartitionBuffer> bytes = each -> each.intake().decoder().unfinishedBytes();
    if (all.stream().mapToLong(bytes).sum() <= budget) {
      return Set.of();
    }
    long since = System.currentTimeMillis() - PART_WAIT_MS;
    Set<PartitionBuffer> joining =
        all.stream()
            .filter(each -> bytes.applyAsLong(each) > 0)
            .collect(toCollection(HashSet::new));
    Optional<PartitionBuffer> chosen =
        joining.stream()
            .filter(each -> each.intake().decodedAtMs() > since)
            .max(Comparator.comparingLong(bytes));
    chosen.ifPresent(joining::remove);
    return chosen.isPresent() ? joining : Set.of();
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
