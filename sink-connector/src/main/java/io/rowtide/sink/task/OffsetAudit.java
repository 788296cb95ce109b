package io.rowtide.sink.task;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.admit.GapCause;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds what no event would show on a quiet table. It compares where each partition stands in the
 * ledger, in the task and in Kafka, and the ledger is the one to believe. A round costs one query
 * for each ledger and two requests to Kafka. It runs on the task's thread, while the writer rests.
 */
final class OffsetAudit {
  private static final long INTERVAL_MS = 10_000;

  private final TaskConsumer consumer;
  private final PausedPartitions paused;
  private final StoreConnection target;
  private final LedgerCheck ledger;

  /** Whether rounds may take only a tenth of the time: a lake is asked about each mirror singly. */
  private final boolean isPaced;

  private long dueMs = System.currentTimeMillis() + INTERVAL_MS;
  private boolean urgent;

  /**
   * Whether the last round was put off, for a pause or an outage. It then precedes the next write.
   */
  private boolean putOff;

  /** The target's change stamp from before its mirrors last began to take their turns. */
  private Optional<String> stampSeen = Optional.empty();

  OffsetAudit(
      Settings settings,
      TaskConsumer consumer,
      PausedPartitions paused,
      StoreConnection target,
      IndexBuilder indexes,
      boolean isPaced) {
    this.isPaced = isPaced;
    this.paused = paused;
    ledger = new LedgerCheck(settings, indexes);
    this.consumer = consumer;
    this.target = target;
  }

  /** Asks for a round at once: partitions have been assigned, or the target may be another. */
  void request() {
    urgent = true;
  }

  long delayMs(long nowMs) {
    return urgent ? 1 : Math.max(1, dueMs - nowMs);
  }

  /**
   * Runs a round if one is due, and else looks only at the partitions that have skipped offsets.
   *
   * @param idle whether the last poll gave no record
   */
  void run(Collection<PartitionBuffer> partitions, long nowMs, boolean idle) {
    boolean aboutToWrite = target.delayMs() == 0 && (!idle || target.isDown());
    boolean due = urgent || nowMs >= dueMs || (putOff && aboutToWrite);
    if (idle || due) {
      partitions.forEach(partition -> partition.cursor().moveTo(consumer.position(partition.id())));
    }
    if (due) {
      urgent = false;
      // A paused task could not read the snapshot that closes a gap.
      boolean rests = paused.isTaskPaused();
      putOff = rests || !round(partitions);
      long usualMs = Math.max(INTERVAL_MS, isPaced ? 9 * (System.currentTimeMillis() - nowMs) : 0);
      long delayMs = rests ? INTERVAL_MS : target.inspectionDelayMs().orElse(usualMs);
      dueMs = System.currentTimeMillis() + Math.max(delayMs, target.delayMs());
    } else {
      List<PartitionBuffer> skipping =
          partitions.stream()
              .filter(partition -> partition.isAudited() && partition.cursor().hasSkipped())
              .toList();
      if (!skipping.isEmpty()) {
        checkStarts(skipping, consumer.starts(partitionsOf(skipping)));
      }
    }
  }

  /** Returns whether the ledger has been read for every partition. */
  private boolean round(Collection<PartitionBuffer> partitions) {
    if (partitions.isEmpty()) {
      // With no topic yet, there is nothing to audit, but an outage must still begin and end.
      target.ping();
      return true;
    }
    Map<TopicPartition, Long> starts = consumer.starts(partitionsOf(partitions));
    Optional<String> stamp = target.changeStamp();
    if (stamp.isEmpty()
        || !stamp.equals(stampSeen)
        || ledger.hasMore()
        || ledger.doubtsBlock()
        || target.isUnavailable()
        || !partitions.stream().allMatch(PartitionBuffer::isAudited)) {
      boolean anew = !ledger.hasMore();
      if (target.inspect(store -> ledger.run(store, partitions, starts)) && anew) {
        stampSeen = stamp;
      }
    }
    checkStarts(partitions, starts);
    // After the ledger, which so cannot be the newer of the two.
    Map<TopicPartition, Long> ends =
        starts.isEmpty() ? Map.of() : consumer.ends(partitionsOf(partitions));
    long nowMs = System.currentTimeMillis();
    for (PartitionBuffer partition : partitions) {
      partition.receive(nowMs);
      for (StreamApplier applier : partition.appliers()) {
        if (applier.buffer().recorded() > ends.getOrDefault(partition.id(), Long.MAX_VALUE)) {
          applier.buffer().suspect(0, GapCause.TOPIC_SHORTENED);
        }
        applier.buffer().recordReading();
      }
    }
    return partitions.stream().allMatch(PartitionBuffer::isAudited);
  }

  private static void checkStarts(
      Collection<PartitionBuffer> partitions, Map<TopicPartition, Long> starts) {
    for (PartitionBuffer partition : partitions) {
      Long start = starts.get(partition.id());
      // Until the ledger has been read, nothing says which tables the partition has.
      if (start != null && partition.isAudited()) {
        partition.checkStart(start);
        partition.receive(System.currentTimeMillis());
      }
    }
  }

  private static List<TopicPartition> partitionsOf(Collection<PartitionBuffer> partitions) {
    return partitions.stream().map(PartitionBuffer::id).toList();
  }
}
