package io.rowtide.sink.task;

import static io.rowtide.sink.settings.SinkSettings.BUFFER_BYTES;

import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.rule.RefusedEvents;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.store.StoreFactory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** What a task does with each poll: it buffers the records, and writes them when it is time. */
public final class SinkLoop implements AutoCloseable {
  private static final long GAP_CHECK_MS = 250;

  private final SinkTaskContext context;
  private final TaskConsumer consumer;
  private final DeadLetters deadLetters;
  private final TaskBuffer buffer;
  private final StoreConnection target;
  private final PausedPartitions paused;
  private final HeldTables held;
  private final IndexBuilder indexes;
  private final OffsetAudit audit;
  private final MemoryBudget.Allocation memory;
  private final RefusedEvents refused;
  private final CommitInterval interval;
  private final FlushPolicy policy = new FlushPolicy();
  private final WriterThread writer = new WriterThread();

  /** The latest timestamp in the last poll that had records. */
  private long newestMs;

  public SinkLoop(Settings settings, StoreFactory stores, SinkTaskContext context) {
    this(settings, stores, context, TaskConsumer.of(context));
  }

  SinkLoop(Settings settings, StoreFactory stores, SinkTaskContext context, TaskConsumer consumer) {
    this.context = context;
    this.consumer = consumer;
    deadLetters = new DeadLetters(settings, context.errantRecordReporter());
    buffer = new TaskBuffer(settings, deadLetters, stores.commitInterval());
    target = new StoreConnection(stores, settings);
    interval = new CommitInterval(stores.commitInterval());
    paused = new PausedPartitions(context, consumer);
    held = new HeldTables(settings, target, paused, stores.isEmbedded());
    indexes = new IndexBuilder(settings, stores);
    audit =
        new OffsetAudit(
            settings, consumer, paused, target, indexes, !stores.commitInterval().isZero());
    memory = MemoryBudget.WORKER.allocate(settings.get(BUFFER_BYTES));
    // Last, since the thread outlives a task that fails to start.
    refused = new RefusedEvents();
  }

  /** Makes the partitions' buffers now, so that an idle table has its metrics too. */
  public void open(Collection<TopicPartition> partitions) {
    Optional<Map<TopicPartition, OffsetAndMetadata>> committed = consumer.committed(partitions);
    for (TopicPartition partition : partitions) {
      buffer
          .of(partition)
          .cursor()
          .open(
              consumer.position(partition),
              committed.map(offsets -> offsets.get(partition)).orElse(null));
    }
    paused.open(partitions);
    audit.request();
  }

  /** Takes all of the records or none. Connect also calls it with none, when a poll times out. */
  public void put(Collection<SinkRecord> records) {
    buffer.partitions().forEach(partition -> partition.cursor().beginPoll());
    long wakeMs = take(refused.among(records));
    refused.clear();
    buffer.partitions().forEach(partition -> partition.seekIfDue(context));
    paused.follow(buffer.partitions(), memory.limit());
    wakeMs = buffer.hasWaiting() && !target.isDown() ? 1 : wakeMs;
    context.timeout(Math.min(wakeMs, audit.delayMs(System.currentTimeMillis())));
  }

  /** What has been read, held back to the first record that is not in a mirror. */
  public Map<TopicPartition, OffsetAndMetadata> committable(
      Map<TopicPartition, OffsetAndMetadata> read) {
    takeOver();
    return buffer.committable(read);
  }

  /** Forgets partitions. Their next owner reads again whatever was not committed. */
  public void release(Collection<TopicPartition> partitions) {
    takeOver();
    buffer.remove(partitions);
    refused.forget(partitions);
  }

  @Override
  public void close() {
    refused.close();
    memory.close();
    held.close();
    indexes.close();
    buffer.close();
    writer.await();
    target.close();
  }

  /** Returns how soon the task has more to do, even if no record comes. */
  private long take(Collection<SinkRecord> records) {
    long nowMs = System.currentTimeMillis();
    long budget = memory.limit();
    if (!writer.isStarted() && target.isDown() && buffer.bytes() >= budget) {
      makeRoom();
    }
    newestMs = records.isEmpty() ? newestMs : buffer.add(records);
    int taken = Math.max(records.size(), buffer.hasWaiting() ? buffer.decode(room(budget)) : 0);

    boolean behind = buffer.hasWaiting() || FlushPolicy.isBehind(taken, nowMs - newestMs);
    if (taken > 0) {
      interval.arrived(nowMs, behind);
    }
    if (behind && writer.isRunning() && buffer.arrivedBytes() < budget / 2) {
      return FlushPolicy.LINGER_MS;
    }
    takeOver();
    writer.throwAnyFailure();
    followLedger();
    audit.run(buffer.partitions(), nowMs, taken == 0);
    followHolds(nowMs, behind);
    if (held.retry(nowMs)) {
      audit.request();
      followLedger();
      followHolds(nowMs, behind);
    }
    measure(behind);
    boolean full = buffer.bytes() >= budget / 2;
    long turnMs = full || target.isDown() ? 0 : interval.delayMs(buffer, nowMs);
    boolean gathering = turnMs > 0 || policy.gathers(behind && !full, nowMs);
    if (!gathering && buffer.bytes() > 0) {
      interval.writing(nowMs, full || behind);
    }
    if (!gathering && (behind || full) && isUntroubled()) {
      // The target works on this half of the buffer while the other half fills.
      writer.start(flush(true));
      return FlushPolicy.LINGER_MS;
    } else if (!gathering) {
      flush(behind || interval.isInBacklog(nowMs)).run();
      followLedger();
      followHolds(nowMs, behind);
    } else if (turnMs > 0 && !behind && !interval.isInBacklog(nowMs) && !buffer.hasSnapshot()) {
      target.maintain(false);
    }
    measure(behind);
    held.throwAnyFailure();
    if (gathering) {
      return behind || turnMs == 0
          ? FlushPolicy.LINGER_MS
          : Math.min(turnMs, Math.max(1, held.delayMs(nowMs)));
    }
    long idleMs = target.releaseIfIdle();
    if (target.isDown()) {
      return Math.max(1, target.delayMs());
    }
    long wakeMs =
        Math.min(held.delayMs(System.currentTimeMillis()), idleMs > 0 ? idleMs : Long.MAX_VALUE);
    return awaitsReplay() ? Math.min(wakeMs, GAP_CHECK_MS) : wakeMs;
  }

  /** How much more may be decoded: the half of the buffer that is not being written. */
  private long room(long budget) {
    return budget / 2 - buffer.arrivedBytes() - (writer.isStarted() ? 0 : buffer.bytes());
  }

  /** Holds the tables that cannot go on, among them those whose gaps nothing has closed in time. */
  private void followHolds(long nowMs, boolean behind) {
    for (StreamApplier applier : buffer.appliers()) {
      if (!target.isDown() && !applier.buffer().hasWork()) {
        applier.buffer().gaps().check(nowMs, behind);
      }
    }
    held.follow(buffer.partitions());
  }

  private boolean awaitsReplay() {
    return buffer.appliers().stream().anyMatch(applier -> applier.buffer().gaps().isInGrace());
  }

  /** Tries to write a full buffer during an outage. Failing that, Connect keeps the new records. */
  private void makeRoom() {
    flush(true).run();
    followLedger();
    held.follow(buffer.partitions());
    held.throwAnyFailure();
    memory.hold(buffer.bytes());
    if (buffer.bytes() >= memory.limit()) {
      buffer.partitions().forEach(partition -> partition.measure(true, true, true));
      context.timeout(Math.max(1, target.delayMs()));
      throw new RetriableException("The target is unavailable, and the buffer is full.");
    }
  }

  /** If one table's ledger has gone back, so may those of the quiet ones. */
  private void followLedger() {
    for (PartitionBuffer partition : buffer.partitions()) {
      if (partition.followLedger()) {
        audit.request();
      }
    }
  }

  /** Waits for the writer, and then lets what has arrived meanwhile wait its turn. */
  private void takeOver() {
    writer.await();
    long nowMs = System.currentTimeMillis();
    buffer.partitions().forEach(partition -> partition.receive(nowMs));
  }

  private void measure(boolean behind) {
    memory.hold(buffer.bytes());
    buffer.partitions().forEach(each -> each.measure(behind, target.isUnavailable(), false));
  }

  /** Outages, new gaps and dead letters are all handled on the task's thread. */
  private boolean isUntroubled() {
    return !target.isDown() && !held.failTask() && !deadLetters.isEnabled() && !awaitsReplay();
  }

  /** The work of writing what waits now, which either thread may do. */
  private Runnable flush(boolean behind) {
    buffer.assign(context.assignment());
    List<StreamApplier> appliers = buffer.appliers();
    return () -> {
      if (target.drain(appliers)) {
        // Only the task's thread drains during an outage, and so ends one.
        appliers.forEach(applier -> applier.buffer().gaps().renew());
        audit.request();
      }
      target.maintain(behind);
    };
  }
}
