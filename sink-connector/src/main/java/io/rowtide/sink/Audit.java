package io.rowtide.sink;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.apply.admit.Misfit;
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
final class Audit {
  private static final long INTERVAL_MS = 10_000;

  private final TaskConsumer consumer;
  private final Target target;
  private final LedgerCheck ledger;
  private long dueMs = System.currentTimeMillis() + INTERVAL_MS;
  private boolean urgent;

  /**
   * Whether the last round was put off, for a pause or an outage. It then precedes the next write.
   */
  private boolean putOff;

  /** The target's change stamp from before its mirrors last began to take their turns. */
  private Optional<String> stampSeen = Optional.empty();

  Audit(Settings settings, TaskConsumer consumer, Target target) {
    ledger = new LedgerCheck(settings);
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
  void run(Collection<Feed> feeds, long nowMs, boolean idle) {
    boolean aboutToWrite = target.delayMs() == 0 && (!idle || target.isDown());
    boolean due = urgent || nowMs >= dueMs || (putOff && aboutToWrite);
    if (idle || due) {
      feeds.forEach(feed -> feed.cursor().moveTo(consumer.position(feed.partition())));
    }
    if (due) {
      urgent = false;
      // A paused task could not read the snapshot that closes a gap.
      putOff = consumer.isPaused() || (!feeds.isEmpty() && !round(feeds));
      dueMs = System.currentTimeMillis() + INTERVAL_MS;
    } else {
      List<Feed> skipping =
          feeds.stream().filter(feed -> feed.isAudited() && feed.cursor().hasSkipped()).toList();
      if (!skipping.isEmpty()) {
        checkStarts(skipping, consumer.starts(partitionsOf(skipping)));
      }
    }
  }

  /** Returns whether the ledger has been read for every partition. */
  private boolean round(Collection<Feed> feeds) {
    Map<TopicPartition, Long> starts = consumer.starts(partitionsOf(feeds));
    Optional<String> stamp = target.changeStamp();
    if (stamp.isEmpty()
        || !stamp.equals(stampSeen)
        || ledger.hasMore()
        || !feeds.stream().allMatch(Feed::isAudited)) {
      boolean anew = !ledger.hasMore();
      if (target.inspect(session -> ledger.run(session, feeds, starts)) && anew) {
        stampSeen = stamp;
      }
    }
    checkStarts(feeds, starts);
    // After the ledger, which so cannot be the newer of the two.
    Map<TopicPartition, Long> ends =
        starts.isEmpty() ? Map.of() : consumer.ends(partitionsOf(feeds));
    long nowMs = System.currentTimeMillis();
    for (Feed feed : feeds) {
      feed.receive(nowMs);
      for (Applier applier : feed.appliers()) {
        if (applier.lane().recorded() > ends.getOrDefault(feed.partition(), Long.MAX_VALUE)) {
          applier.lane().suspect(0, Misfit.TOPIC_SHORTENED);
        }
        applier.lane().recordReading();
      }
    }
    return feeds.stream().allMatch(Feed::isAudited);
  }

  private static void checkStarts(Collection<Feed> feeds, Map<TopicPartition, Long> starts) {
    for (Feed feed : feeds) {
      Long start = starts.get(feed.partition());
      // Until the ledger has been read, nothing says which tables the partition has.
      if (start != null && feed.isAudited()) {
        feed.checkStart(start);
        feed.receive(System.currentTimeMillis());
      }
    }
  }

  private static List<TopicPartition> partitionsOf(Collection<Feed> feeds) {
    return feeds.stream().map(Feed::partition).toList();
  }
}
