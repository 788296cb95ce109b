package io.rowtide.sink.task;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.intake.RecordDecoder;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.metrics.PartitionMetrics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One partition's records, sorted into a buffer for each table. There is nearly always just one.
 */
final class PartitionBuffer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PartitionBuffer.class);

  private final TopicPartition partition;
  private final Settings settings;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final BooleanSupplier severalPartitions;
  private final PartitionCursor cursor;
  private final PartitionMetrics metrics;
  private final Map<TableId, StreamApplier> appliers = new LinkedHashMap<>();
  private final Set<TableId> seen = new HashSet<>();
  private RecordDecoder decoder;
  private @Nullable StreamBuffer current;

  /** When the ledger was compared with where the reading began; zero if it has not been. */
  private long auditedAtMs;

  private boolean hasRecords;

  private @Nullable UnreadableRecord obstacle;

  // A record that cannot be read names no table. It flags that of its neighbours, once there is
  // one.
  private int unreadable;
  private long firstUnreadable = StreamBuffer.SETTLED;

  PartitionBuffer(
      TopicPartition partition,
      Settings settings,
      SinkRules rules,
      DeadLetters deadLetters,
      BooleanSupplier severalPartitions) {
    this.rules = rules;
    this.partition = partition;
    this.settings = settings;
    this.deadLetters = deadLetters;
    this.severalPartitions = severalPartitions;
    decoder = new RecordDecoder(settings, deadLetters);
    metrics = new PartitionMetrics(settings, partition);
    cursor = new PartitionCursor(partition.topic());
  }

  TopicPartition id() {
    return partition;
  }

  PartitionCursor cursor() {
    return cursor;
  }

  PartitionMetrics metrics() {
    return metrics;
  }

  boolean isAudited() {
    return auditedAtMs > 0;
  }

  void audited(long nowMs) {
    auditedAtMs = isAudited() ? auditedAtMs : nowMs;
  }

  long auditedAtMs() {
    return auditedAtMs;
  }

  /** What holds its tables up. */
  List<StreamFault> faults() {
    if (obstacle != null) {
      return obstacle.faults(partition, cursor.routedTopic(), appliers.values());
    }
    List<StreamFault> faults = new ArrayList<>(0);
    appliers.values().forEach(applier -> StreamFault.of(applier).ifPresent(faults::add));
    return faults;
  }

  /**
   * Whether no more records are of use. A topic that is not named for its table may have others.
   */
  boolean isFull() {
    return obstacle != null
        || (current != null
            && current.isFull()
            && appliers.size() == 1
            && partition.topic().endsWith(current.stream().table().name()));
  }

  boolean carries(SinkRecord record) {
    return partition.partition() == record.originalKafkaPartition()
        && partition.topic().equals(record.originalTopic());
  }

  void add(SinkRecord record) {
    hasRecords = true;
    if (!cursor.isSeeking() && obstacle == null) {
      long undecoded = Math.min(record.originalKafkaOffset(), decoder.firstDeferred());
      cursor.read(record.originalKafkaOffset());
      try {
        decode(record);
      } catch (TableBlockedException refusal) {
        obstacle = UnreadableRecord.of(record, undecoded, refusal);
        metrics.failed();
      }
    }
  }

  private void decode(SinkRecord record) {
    Optional<TableRemovalNotice> departure = TableRemovalNotice.of(record);
    if (departure.isPresent()) {
      bufferOf(departure.get().table(), record.topic())
          .add(departure.get(), record.originalKafkaOffset());
      return;
    } else if (!decoder.wants(record)) {
      return;
    }
    Change change = decoder.decode(record);
    if (change == null) {
      unreadable++;
      firstUnreadable = Math.min(firstUnreadable, record.originalKafkaOffset());
    } else {
      bufferOf(change.shape().table(), record.topic()).add(change, record, decoder);
      Link link = change.link();
      if (cursor.hasSkipped() && link != null && link.prev() != null && appliers.size() == 1) {
        // The chain will tell, at no cost.
        cursor.forgetSkip();
      }
    }
    if (unreadable > 0 && current != null) {
      current.flag(unreadable, firstUnreadable);
      unreadable = 0;
      firstUnreadable = StreamBuffer.SETTLED;
    }
  }

  /** Follows each batch of records that Connect will not give again. */
  void seekIfDue(SinkTaskContext context) {
    decoder.takeSeek().ifPresent(offset -> context.offset(partition, offset));
    cursor.endPoll().ifPresent(offset -> context.offset(partition, offset));
  }

  /** Gives the buffers what has arrived. No other thread may be draining them. */
  void receive(long nowMs) {
    if (decoder.isLookingBack()) {
      cursor.forgetSkip();
    }
    long readTo = Math.min(cursor.readTo(), firstUndecoded());
    appliers.values().forEach(applier -> applier.buffer().receive(nowMs, readTo));
    if (current != null) {
      current.recordReading();
    }
  }

  /** Opens a gap for each table that may have had records below the partition's start. */
  void checkStart(long start) {
    if (obstacle != null && obstacle.offset() < start) {
      // Retention has removed it, and reading on will show whether events went with it.
      rewind(obstacle.offset());
      return;
    }
    // A search for a row reads from below where the partition stands.
    long readTo = decoder.isLookingBack() ? cursor.began() : cursor.readTo();
    for (StreamApplier applier : appliers.values()) {
      StreamBuffer buffer = applier.buffer();
      long needed = Math.max(readTo, buffer.recorded());
      if (needed < start && buffer.recorded() > 0) {
        buffer.suspect(needed, GapCause.RECORDS_REMOVED);
      }
    }
    cursor.startAt(start);
  }

  /**
   * Rewinds if a ledger has gone back, or a block is over that left events out. Returns whether it
   * did.
   */
  boolean followLedger() {
    long offset = StreamBuffer.SETTLED;
    for (StreamApplier applier : appliers.values()) {
      offset = Math.min(offset, applier.buffer().rewindTo());
    }
    if (offset != StreamBuffer.SETTLED) {
      rewind(offset);
    }
    return offset != StreamBuffer.SETTLED;
  }

  /** Forgets all that is not in a mirror, and reads again from an offset, or from before it. */
  void rewind(long offset) {
    long from = Math.min(offset, firstUnsettled());
    log.info("Reading {} again from offset {}, for what the target lacks.", partition, from);
    appliers.clear();
    seen.clear();
    current = null;
    decoder = new RecordDecoder(settings, deadLetters);
    unreadable = 0;
    firstUnreadable = StreamBuffer.SETTLED;
    obstacle = null;
    auditedAtMs = 0;
    cursor.rewind(from);
  }

  /** The applier of a table that the ledger knows, which may never have another record. */
  StreamApplier applierOf(TableId table) {
    return appliers.computeIfAbsent(table, this::applier);
  }

  /** The topic's name after transforms, as far as a table's records or the offset have told. */
  String routedTopicOf(TableId table) {
    StreamApplier known = appliers.get(table);
    return known == null ? cursor.routedTopic() : known.routedTopic();
  }

  /** The offset to commit, given the one after the last record that was read. */
  OffsetAndMetadata committable(long read) {
    // Never past a ledger: whoever removes records up to the committed offset then removes no loss.
    OptionalLong recorded =
        appliers.values().stream()
            .mapToLong(applier -> applier.buffer().recorded())
            .filter(offset -> offset > 0)
            .min();
    return cursor.commit(
        Math.min(Math.min(read, firstUnsettled()), recorded.orElse(read)), recorded.isPresent());
  }

  Collection<StreamApplier> appliers() {
    return appliers.values();
  }

  private long firstUnsettled() {
    return appliers.values().stream()
        .mapToLong(applier -> applier.buffer().firstUnsettled())
        .reduce(firstUndecoded(), Math::min);
  }

  private long firstUndecoded() {
    long first = Math.min(firstUnreadable, decoder.firstDeferred());
    return obstacle == null ? first : Math.min(first, obstacle.offset());
  }

  /** Shows what waits. A task that is behind has more of whatever it was last given. */
  void measure(boolean behind, boolean targetIsDown, boolean full) {
    PartitionMetrics.Waiting oldest = obstacle == null ? null : obstacle.since();
    for (StreamApplier applier : appliers.values()) {
      PartitionMetrics.Waiting first = applier.buffer().oldest();
      oldest =
          oldest == null || (first != null && first.sourceMs() < oldest.sourceMs())
              ? first
              : oldest;
    }
    hasRecords &= behind;
    metrics.waits(oldest, hasRecords || full, targetIsDown);
  }

  @Override
  public void close() {
    metrics.close();
  }

  private StreamBuffer bufferOf(TableId table, String routedTopic) {
    if (current == null || !current.stream().table().equals(table)) {
      cursor.route(routedTopic);
      StreamApplier known = appliers.get(table);
      if (seen.add(table) && known != null && !known.routedTopic().equals(routedTopic)) {
        // It was made from the ledger, for a name that the transforms no longer give.
        appliers.remove(table);
      }
      current = applierOf(table).buffer();
    }
    return current;
  }

  private StreamApplier applier(TableId table) {
    StreamPartition stream =
        new StreamPartition(StreamPartition.SOLE, table, partition.topic(), partition.partition());
    StreamBuffer buffer = new StreamBuffer(stream, settings, metrics);
    if (!isAudited() && cursor.origin() == PartitionCursor.Origin.SINK) {
      buffer.standAt(cursor.began());
    }
    return new StreamApplier(
        buffer, cursor.routedTopic(), settings, rules, deadLetters, severalPartitions);
  }
}
