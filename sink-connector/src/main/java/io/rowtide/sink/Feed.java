package io.rowtide.sink;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.apply.Lane;
import io.rowtide.sink.apply.admit.Misfit;
import io.rowtide.sink.hide.SinkRules;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.intake.Decoder;
import io.rowtide.sink.intake.Event;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.metrics.PartitionMeter;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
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

/** One partition's records, sorted into a lane for each table. There is nearly always just one. */
final class Feed implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Feed.class);

  private final TopicPartition partition;
  private final Settings settings;
  private final SinkRules rules;
  private final DeadLetters deadLetters;
  private final BooleanSupplier severalPartitions;
  private final PartitionCursor cursor;
  private final PartitionMeter meter;
  private final Map<TableId, Applier> appliers = new LinkedHashMap<>();
  private final Set<TableId> seen = new HashSet<>();
  private Decoder decoder;
  private @Nullable Lane current;

  /** Whether the ledger has been compared with where the reading began. */
  private boolean audited;

  private boolean fed;

  // A record that cannot be read names no table. It flags that of its neighbours, once there is
  // one.
  private int unreadable;
  private long firstUnreadable = Lane.SETTLED;

  Feed(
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
    decoder = new Decoder(settings, deadLetters);
    meter = new PartitionMeter(settings, partition);
    cursor = new PartitionCursor(partition.topic());
  }

  TopicPartition partition() {
    return partition;
  }

  PartitionCursor cursor() {
    return cursor;
  }

  PartitionMeter meter() {
    return meter;
  }

  boolean isAudited() {
    return audited;
  }

  void audited() {
    audited = true;
  }

  boolean carries(SinkRecord record) {
    return partition.partition() == record.originalKafkaPartition()
        && partition.topic().equals(record.originalTopic());
  }

  void add(SinkRecord record) {
    fed = true;
    if (cursor.isSeeking()) {
      return;
    }
    cursor.read(record.originalKafkaOffset());
    Optional<TableRemovalNotice> departure = TableRemovalNotice.of(record);
    if (departure.isPresent()) {
      laneOf(departure.get().table(), record.topic())
          .add(departure.get(), record.originalKafkaOffset());
      return;
    } else if (!decoder.wants(record)) {
      return;
    }
    Event event = decoder.decode(record);
    if (event == null) {
      unreadable++;
      firstUnreadable = Math.min(firstUnreadable, record.originalKafkaOffset());
    } else {
      laneOf(event.change().shape().table(), record.topic()).add(event, decoder.origin());
      Link link = event.change().link();
      if (cursor.hasSkipped() && link != null && link.prev() != null && appliers.size() == 1) {
        // The chain will tell, at no cost.
        cursor.forgetSkip();
      }
    }
    if (unreadable > 0 && current != null) {
      current.flag(unreadable, firstUnreadable);
      unreadable = 0;
      firstUnreadable = Lane.SETTLED;
    }
  }

  /** Follows each batch of records that Connect will not give again. */
  void seekIfDue(SinkTaskContext context) {
    decoder.takeSeek().ifPresent(offset -> context.offset(partition, offset));
    cursor.endPoll().ifPresent(offset -> context.offset(partition, offset));
  }

  /** Gives the lanes what has arrived. No other thread may be draining them. */
  void receive(long nowMs) {
    if (decoder.isLookingBack()) {
      cursor.forgetSkip();
    }
    long readTo = Math.min(cursor.readTo(), Math.min(firstUnreadable, decoder.firstDeferred()));
    appliers.values().forEach(applier -> applier.lane().receive(nowMs, readTo));
    if (current != null) {
      current.recordReading();
    }
  }

  /** Opens a gap for each table that may have had records below the partition's start. */
  void checkStart(long start) {
    // A search for a row reads from below where the partition stands.
    long readTo = decoder.isLookingBack() ? cursor.began() : cursor.readTo();
    for (Applier applier : appliers.values()) {
      Lane lane = applier.lane();
      long needed = Math.max(readTo, lane.recorded());
      if (needed < start && lane.recorded() > 0) {
        lane.suspect(needed, Misfit.RECORDS_REMOVED);
      }
    }
    cursor.startAt(start);
  }

  /** Rewinds if a lane has found that its ledger went back. Returns whether it did. */
  boolean followLedger() {
    long offset = Lane.SETTLED;
    for (Applier applier : appliers.values()) {
      offset = Math.min(offset, applier.lane().rewindTo());
    }
    if (offset != Lane.SETTLED) {
      rewind(offset);
    }
    return offset != Lane.SETTLED;
  }

  /** Forgets all that is not in a mirror, and reads again from an offset, or from before it. */
  void rewind(long offset) {
    long from = Math.min(offset, firstUnsettled());
    log.info(
        "The ledger is behind what was read from {}. Reading again from offset {}.",
        partition,
        from);
    appliers.clear();
    seen.clear();
    current = null;
    decoder = new Decoder(settings, deadLetters);
    unreadable = 0;
    firstUnreadable = Lane.SETTLED;
    audited = false;
    cursor.rewind(from);
  }

  /** The applier of a table that the ledger knows, which may never have another record. */
  Applier applierOf(TableId table) {
    return appliers.computeIfAbsent(
        table,
        unused ->
            applier(
                new Source(table, partition.topic(), partition.partition(), cursor.routedTopic())));
  }

  Source sourceOf(TableId table) {
    Applier known = appliers.get(table);
    return known == null
        ? new Source(table, partition.topic(), partition.partition(), cursor.routedTopic())
        : known.lane().source();
  }

  /** The offset to commit, given the one after the last record that was read. */
  OffsetAndMetadata committable(long read) {
    // Never past a ledger: whoever removes records up to the committed offset then removes no loss.
    OptionalLong recorded =
        appliers.values().stream()
            .mapToLong(applier -> applier.lane().recorded())
            .filter(offset -> offset > 0)
            .min();
    return cursor.commit(
        Math.min(Math.min(read, firstUnsettled()), recorded.orElse(read)), recorded.isPresent());
  }

  Collection<Applier> appliers() {
    return appliers.values();
  }

  private long firstUnsettled() {
    return appliers.values().stream()
        .mapToLong(applier -> applier.lane().firstUnsettled())
        .reduce(Math.min(firstUnreadable, decoder.firstDeferred()), Math::min);
  }

  /** Shows what waits. A task that is behind has more of whatever it was last given. */
  void measure(boolean behind, boolean targetIsDown, boolean full) {
    PartitionMeter.Waiting oldest = null;
    for (Applier applier : appliers.values()) {
      PartitionMeter.Waiting first = applier.lane().oldest();
      oldest =
          oldest == null || (first != null && first.sourceMs() < oldest.sourceMs())
              ? first
              : oldest;
    }
    fed &= behind;
    meter.waits(oldest, fed || full, targetIsDown);
  }

  @Override
  public void close() {
    meter.close();
  }

  private Lane laneOf(TableId table, String routedTopic) {
    if (current == null || !current.source().table().equals(table)) {
      cursor.route(routedTopic);
      Applier known = appliers.get(table);
      if (seen.add(table)
          && known != null
          && !known.lane().source().routedTopic().equals(routedTopic)) {
        // It was made from the ledger, for a name that the transforms no longer give.
        appliers.remove(table);
      }
      current = applierOf(table).lane();
    }
    return current;
  }

  private Applier applier(Source source) {
    Lane lane = new Lane(source, settings, meter);
    if (!audited && cursor.origin() == PartitionCursor.Origin.SINK) {
      lane.standAt(cursor.began());
    }
    return new Applier(lane, settings, rules, deadLetters, severalPartitions);
  }
}
