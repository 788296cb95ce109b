package io.rowtide.sink.task;

import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.apply.admit.GapCause;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.intake.RecordDecoder;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.masking.SinkRules;
import io.rowtide.sink.metrics.PartitionMetrics;
import io.rowtide.sink.store.Shard;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition's records, sorted into a buffer for each table. */
final class PartitionBuffer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PartitionBuffer.class);

  private final TopicPartition partition;
  private final Settings settings;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final BooleanSupplier severalPartitions;
  private final PartitionCursor cursor;
  private final PartitionMetrics metrics;
  private final PartitionStreams streams;
  private PartitionIntake intake;

  /** When the ledger was compared with where the reading began; zero if it has not been. */
  private long auditedAtMs;

  private boolean hasRecords;

  PartitionBuffer(
      TopicPartition partition,
      Settings settings,
      SinkRules rules,
      DeadLetters deadLetters,
      Duration commitInterval,
      BooleanSupplier severalPartitions) {
    this.rules = rules;
    this.partition = partition;
    this.settings = settings;
    this.deadLetters = deadLetters;
    this.severalPartitions = severalPartitions;
    metrics = new PartitionMetrics(settings, partition, commitInterval);
    cursor = new PartitionCursor(partition.topic());
    streams = new PartitionStreams(partition, cursor, this::applier);
    intake =
        new PartitionIntake(streams, cursor, metrics, new RecordDecoder(settings, deadLetters));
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
    UnreadableRecord obstacle = intake.obstacle();
    return obstacle == null
        ? streams.faults()
        : obstacle.faults(partition, cursor.routedTopic(), streams.all());
  }

  /** Whether its held tables have no use for more records. */
  boolean isFull() {
    return intake.obstacle() != null || streams.isFull();
  }

  boolean carries(SinkRecord record) {
    return partition.partition() == record.originalKafkaPartition()
        && partition.topic().equals(record.originalTopic());
  }

  void add(SinkRecord record) {
    hasRecords = true;
    intake.add(record);
  }

  PartitionIntake intake() {
    return intake;
  }

  /** Follows each batch of records that Connect will not give again. */
  void seekIfDue(SinkTaskContext context) {
    intake.decoder().takeSeek().ifPresent(offset -> context.offset(partition, offset));
    cursor.endPoll().ifPresent(offset -> context.offset(partition, offset));
  }

  /** Gives the buffers what has arrived. No other thread may be draining them. */
  void receive(long nowMs) {
    if (intake.decoder().isLookingBack()) {
      cursor.forgetSkip();
    }
    long readTo = Math.min(cursor.readTo(), intake.firstUndecoded());
    streams.all().forEach(applier -> applier.buffer().receive(nowMs, readTo));
    StreamBuffer current = streams.current();
    if (current != null) {
      current.recordReading();
    }
  }

  /** Opens a gap for each table that may have had records below the partition's start. */
  void checkStart(long start) {
    UnreadableRecord obstacle = intake.obstacle();
    if (obstacle != null && obstacle.offset() < start) {
      // Retention has removed it, and reading on will show whether events went with it.
      rewind(obstacle.offset());
      return;
    }
    // A search for a row reads from below where the partition stands.
    long readTo = intake.decoder().isLookingBack() ? cursor.began() : cursor.readTo();
    for (StreamApplier applier : streams.all()) {
      StreamBuffer buffer = applier.buffer();
      long needed = Math.max(readTo, buffer.recorded());
      if (needed < start && buffer.isRecorded()) {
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
    for (StreamApplier applier : streams.all()) {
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
    streams.clear();
    intake =
        new PartitionIntake(streams, cursor, metrics, new RecordDecoder(settings, deadLetters));
    auditedAtMs = 0;
    cursor.rewind(from);
  }

  PartitionStreams streams() {
    return streams;
  }

  /** The offset to commit, given the one after the last record that was read. */
  OffsetAndMetadata committable(long read) {
    // Never past a ledger: whoever removes records up to the committed offset then removes no loss.
    OptionalLong recorded =
        streams.all().stream()
            .mapToLong(applier -> applier.buffer().recorded())
            .filter(offset -> offset > 0)
            .min();
    return cursor.commit(
        Math.min(Math.min(read, firstUnsettled()), recorded.orElse(read)), recorded.isPresent());
  }

  Collection<StreamApplier> appliers() {
    return streams.all();
  }

  private long firstUnsettled() {
    return streams.all().stream()
        .mapToLong(applier -> applier.buffer().firstUnsettled())
        .reduce(intake.firstUndecoded(), Math::min);
  }

  /** Shows what waits. A task that is behind has more of whatever it was last given. */
  void measure(boolean behind, boolean targetIsDown, boolean full) {
    UnreadableRecord obstacle = intake.obstacle();
    PartitionMetrics.Waiting oldest = obstacle == null ? null : obstacle.since();
    for (StreamApplier applier : streams.all()) {
      PartitionMetrics.Waiting first = applier.buffer().oldest();
      oldest =
          oldest == null || (first != null && first.sourceMs() < oldest.sourceMs())
              ? first
              : oldest;
    }
    hasRecords &= behind;
    metrics.waits(oldest, hasRecords || full || intake.hasWaiting(), targetIsDown);
  }

  @Override
  public void close() {
    metrics.close();
  }

  private StreamApplier applier(StreamPartition stream) {
    StreamBuffer buffer = new StreamBuffer(Shard.named(settings, stream), settings, metrics);
    if (!isAudited() && cursor.origin() == PartitionCursor.Origin.SINK) {
      buffer.standAt(cursor.began());
    }
    return new StreamApplier(
        buffer, cursor.routedTopic(), settings, rules, deadLetters, severalPartitions);
  }
}
