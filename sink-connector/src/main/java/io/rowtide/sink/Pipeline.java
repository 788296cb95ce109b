package io.rowtide.sink;

import static io.rowtide.sink.settings.SinkSettings.BLOCK_ACTION;
import static io.rowtide.sink.settings.SinkSettings.BUFFER_BYTES;

import io.rowtide.core.jdbc.Retry;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.apply.Lane;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.hide.SinkRules;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.settings.BlockAction;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's work: buffers records, writes them when it is time, and says what may be committed. */
final class Pipeline implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Pipeline.class);
  private static final long GAP_CHECK_MS = 250;

  private final Settings settings;
  private final SinkTaskContext context;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final Target target;
  private final TaskConsumer consumer;
  private final Audit audit;
  private final long budget;
  private final Pace pace = new Pace();
  private final Background writer = new Background();
  private final Map<TopicPartition, Feed> feeds = new LinkedHashMap<>();
  private final List<String> failures = new ArrayList<>();

  /** As of the last flush. Only the task's thread may ask the consumer. */
  private Set<TopicPartition> assignment = Set.of();

  Pipeline(Settings settings, Engine engine, SinkTaskContext context, TaskConsumer consumer) {
    this.consumer = consumer;
    this.settings = settings;
    this.context = context;
    rules = new SinkRules(settings);
    deadLetters = new DeadLetters(settings, context.errantRecordReporter());
    target = new Target(engine, settings.get(Retry.TIMEOUT));
    audit = new Audit(settings, consumer, target);
    budget = settings.get(BUFFER_BYTES);
  }

  /** Makes the partitions' feeds now, so that an idle table has its metrics too. */
  void open(Collection<TopicPartition> partitions) {
    Optional<Map<TopicPartition, OffsetAndMetadata>> committed = consumer.committed(partitions);
    for (TopicPartition partition : partitions) {
      feeds
          .computeIfAbsent(partition, this::feed)
          .cursor()
          .open(
              consumer.position(partition),
              committed.map(offsets -> offsets.get(partition)).orElse(null));
    }
    audit.request();
  }

  /** Takes all of the records or none. Connect also calls it with none, when a poll times out. */
  void put(Collection<SinkRecord> records) {
    long wakeMs = take(records);
    feeds.values().forEach(feed -> feed.seekIfDue(context));
    context.timeout(Math.min(wakeMs, audit.delayMs(System.currentTimeMillis())));
  }

  /** Returns how soon the task has more to do, even if no record comes. */
  private long take(Collection<SinkRecord> records) {
    long nowMs = System.currentTimeMillis();
    if (!writer.isStarted() && target.isDown() && holds(budget)) {
      flush();
      followLedger();
      failIfBlocked();
      if (holds(budget)) {
        feeds.values().forEach(feed -> feed.measure(true, true, true));
        context.timeout(Math.max(1, target.delayMs()));
        throw new RetriableException("The target is unavailable, and the buffer is full.");
      }
    }
    boolean behind = Pace.isBehind(records.size(), nowMs - accept(records));
    if (behind && writer.isRunning() && arrivedBytes() < budget / 2) {
      return Pace.LINGER_MS;
    }
    takeOver();
    writer.throwAnyFailure();
    followLedger();
    audit.run(feeds.values(), nowMs, records.isEmpty());
    measure(behind);
    boolean gathering = pace.gathers(behind && !holds(budget / 2), nowMs);
    if (!gathering && behind && isUntroubled()) {
      // The target works on this half of the buffer while the other half fills.
      writer.start(flushing());
      return Pace.LINGER_MS;
    } else if (!gathering) {
      flush();
      followLedger();
    }
    boolean gapIsOpen = !target.isDown() && checkGaps(nowMs, behind);
    measure(behind);
    failIfBlocked();
    long idleMs = gathering ? 0 : target.releaseIfIdle();
    if (gathering) {
      return Pace.LINGER_MS;
    } else if (target.isDown()) {
      return Math.max(1, target.delayMs());
    } else if (gapIsOpen) {
      return GAP_CHECK_MS;
    }
    return idleMs > 0 ? idleMs : Long.MAX_VALUE;
  }

  /** If one table's ledger has gone back, so may those of the quiet ones. */
  private void followLedger() {
    for (Feed feed : feeds.values()) {
      if (feed.followLedger()) {
        audit.request();
      }
    }
  }

  /** What has been read, held back to the first record that is not in a mirror. */
  Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> read) {
    takeOver();
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(read);
    feeds.forEach(
        (partition, feed) ->
            offsets.computeIfPresent(partition, (unused, next) -> feed.committable(next.offset())));
    return offsets;
  }

  /** Forgets partitions. Their next owner reads again whatever was not committed. */
  void release(Collection<TopicPartition> partitions) {
    takeOver();
    partitions.stream().map(feeds::remove).filter(Objects::nonNull).forEach(Feed::close);
  }

  @Override
  public void close() {
    feeds.values().forEach(Feed::close);
    writer.await();
    target.close();
  }

  /** Returns the newest record's timestamp. */
  private long accept(Collection<SinkRecord> records) {
    long newestMs = 0;
    Feed feed = null;
    for (SinkRecord record : records) {
      if (feed == null || !feed.carries(record)) {
        feed =
            feeds.computeIfAbsent(
                new TopicPartition(record.originalTopic(), record.originalKafkaPartition()),
                this::feed);
      }
      feed.add(record);
      Long sentMs = record.timestamp();
      newestMs = sentMs == null ? newestMs : Math.max(newestMs, sentMs);
    }

    return newestMs;
  }

  private Feed feed(TopicPartition partition) {
    return new Feed(partition, settings, rules, deadLetters, () -> hasSiblings(partition));
  }

  private boolean hasSiblings(TopicPartition partition) {
    return assignment.stream()
        .anyMatch(other -> other.topic().equals(partition.topic()) && other.partition() > 0);
  }

  /** Waits for the writer, and then gives the lanes what has arrived meanwhile. */
  private void takeOver() {
    writer.await();
    long nowMs = System.currentTimeMillis();
    feeds.values().forEach(feed -> feed.receive(nowMs));
  }

  private void measure(boolean behind) {
    feeds.values().forEach(feed -> feed.measure(behind, target.isUnavailable(), false));
  }

  private long arrivedBytes() {
    return appliers().stream().mapToLong(applier -> applier.lane().arrivedBytes()).sum();
  }

  private boolean holds(long bytes) {
    return appliers().stream().mapToLong(applier -> applier.lane().bytes()).sum() >= bytes;
  }

  /** Outages, gaps, blocks and dead letters are all handled on the task's thread. */
  private boolean isUntroubled() {
    return !target.isDown()
        && failures.isEmpty()
        && !deadLetters.isEnabled()
        && appliers().stream().noneMatch(applier -> applier.lane().hasGap());
  }

  private void flush() {
    flushing().run();
  }

  private Runnable flushing() {
    assignment = Set.copyOf(context.assignment());
    List<Applier> appliers = appliers();
    return () -> drain(appliers);
  }

  private void drain(List<Applier> appliers) {
    if (target.delayMs() > 0) {
      return;
    }
    for (Applier applier : appliers) {
      try {
        if (applier.lane().hasWork() && !target.drain(applier)) {
          return;
        }
      } catch (Blocked blocked) {
        stop(applier.lane(), blocked);
      }
    }
    if (target.isDown()) {
      appliers.forEach(applier -> applier.lane().renewGap());
      // Only the task's thread drains during an outage.
      audit.request();
    }
    target.caughtUp();
  }

  /** Returns whether any gap is still open. */
  private boolean checkGaps(long nowMs, boolean behind) {
    boolean open = false;
    for (Applier applier : appliers()) {
      try {
        applier.lane().checkGap(nowMs, behind);
        open |= applier.lane().hasGap();
      } catch (Blocked blocked) {
        stop(applier.lane(), blocked);
      }
    }
    return open;
  }

  private void stop(Lane lane, Blocked blocked) {
    lane.stop();
    if (settings.get(BLOCK_ACTION, lane.source().table()) == BlockAction.FAIL) {
      failures.add(String.valueOf(blocked.getMessage()));
    } else {
      log.error(
          "{} is paused until the task restarts. {}", lane.source().table(), blocked.getMessage());
    }
  }

  /** Comes after the flush, so that the other tables have had their turn. */
  private void failIfBlocked() {
    if (!failures.isEmpty()) {
      throw new Blocked(String.join("\n", failures));
    }
  }

  private List<Applier> appliers() {
    List<Applier> appliers = new ArrayList<>(feeds.size());
    feeds.values().forEach(feed -> appliers.addAll(feed.appliers()));
    return appliers;
  }
}
