package io.rowtide.sink.metrics;

import io.rowtide.core.metrics.JmxRegistration;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One partition's metrics. */
public final class PartitionMetrics implements SinkTableMXBean, AutoCloseable {
  /** The times of the oldest event that is not in the mirror. */
  public record Waiting(long sourceMs, long kafkaMs) {}

  private final JmxRegistration bean;
  private final ShardLabels shards;
  private final Duration commitInterval;
  private final AtomicReference<ChangeCounts> totals = new AtomicReference<>(ChangeCounts.NONE);
  private final AtomicLong errors = new AtomicLong();

  private volatile String state = "idle";
  private volatile boolean blocked;
  private volatile boolean targetIsDown;
  private volatile boolean upkeepFails;
  private volatile RowProgress snapshot = RowProgress.NONE;
  private volatile @Nullable Waiting waiting;

  public PartitionMetrics(Settings settings, TopicPartition partition, Duration commitInterval) {
    this.commitInterval = commitInterval;
    shards = new ShardLabels(settings.connectSetting("name"));
    bean =
        new JmxRegistration(
            this,
            "sink-table",
            "connector",
            settings.connectSetting("name"),
            "topic",
            partition.topic(),
            "partition",
            Integer.toString(partition.partition()));
  }

  public void committed(LedgerEntry entry, ChangeCounts counts) {
    found(entry);
    snapshot = entry.snapshotRows();
    totals.accumulateAndGet(counts, ChangeCounts::plus);
  }

  /** Shows a state that the ledger had before this task wrote any. */
  public void found(LedgerEntry entry) {
    state = entry.status().state();
    shards.publish(entry);
  }

  public void failed() {
    errors.incrementAndGet();
  }

  /** Says whether the task has blocked a table of the partition, whatever the ledger has. */
  public void blocked(boolean now) {
    blocked = now;
  }

  public void upkeepFails(boolean now) {
    upkeepFails = now;
  }

  /**
   * Says what waits now.
   *
   * @param mayHaveUnread whether Kafka may hold more, so that nothing waiting is no good news
   */
  public void waits(@Nullable Waiting oldest, boolean mayHaveUnread, boolean down) {
    targetIsDown = down;
    if (oldest != null || !mayHaveUnread) {
      waiting = oldest;
    } else if (waiting == null) {
      long nowMs = System.currentTimeMillis();
      waiting = new Waiting(nowMs, nowMs);
    }
  }

  @Override
  public String getState() {
    return targetIsDown ? "target_down" : blocked ? LedgerStatus.BLOCKED : state;
  }

  @Override
  public double getLagSeconds() {
    return age(Waiting::kafkaMs);
  }

  @Override
  public double getFreshnessSeconds() {
    return age(Waiting::sourceMs);
  }

  @Override
  public double getCommitIntervalSeconds() {
    return commitInterval.toMillis() / 1e3;
  }

  @Override
  public int getUpkeepFailing() {
    return upkeepFails ? 1 : 0;
  }

  private double age(ToLongFunction<Waiting> time) {
    Waiting oldest = waiting;
    return oldest == null
        ? 0
        : Math.max(0, System.currentTimeMillis() - time.applyAsLong(oldest)) / 1e3;
  }

  @Override
  public long getSnapshotRows() {
    return snapshot.rows();
  }

  @Override
  public double getSnapshotRowsPerSecond() {
    return snapshot.rowsPerSecond(System.currentTimeMillis());
  }

  @Override
  public long getInsertsTotal() {
    return totals().inserted();
  }

  @Override
  public long getUpdatesTotal() {
    return totals().updated();
  }

  @Override
  public long getDeletesTotal() {
    return totals().deleted();
  }

  @Override
  public long getDuplicatesTotal() {
    return totals().duplicates();
  }

  @Override
  public long getFlaggedTotal() {
    return totals().flagged();
  }

  @Override
  public long getErrorsTotal() {
    return errors.get();
  }

  private ChangeCounts totals() {
    return Objects.requireNonNull(totals.get());
  }

  @Override
  public void close() {
    bean.close();
    shards.close();
  }
}
