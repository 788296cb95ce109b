package io.rowtide.sink;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Applier;
import io.rowtide.sink.apply.Lane;
import io.rowtide.sink.decode.DeadLetters;
import io.rowtide.sink.decode.Decoder;
import io.rowtide.sink.decode.Event;
import io.rowtide.sink.decode.Source;
import io.rowtide.sink.metrics.PartitionMeter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** One partition's records, sorted into a lane for each table. There is nearly always just one. */
final class Feed implements AutoCloseable {
  private final TopicPartition partition;
  private final Settings settings;
  private final DeadLetters deadLetters;
  private final BooleanSupplier severalPartitions;
  private final Decoder decoder;
  private final PartitionMeter meter;
  private final Map<TableId, Applier> appliers = new LinkedHashMap<>();
  private @Nullable Lane current;
  private boolean fed;

  // A record that cannot be read names no table. It flags that of its neighbours, once there is
  // one.
  private int unreadable;
  private long firstUnreadable = Lane.SETTLED;

  Feed(
      TopicPartition partition,
      Settings settings,
      DeadLetters deadLetters,
      BooleanSupplier severalPartitions) {
    this.partition = partition;
    this.settings = settings;
    this.deadLetters = deadLetters;
    this.severalPartitions = severalPartitions;
    decoder = new Decoder(settings, deadLetters);
    meter = new PartitionMeter(settings, partition);
  }

  boolean carries(SinkRecord record) {
    return partition.partition() == record.originalKafkaPartition()
        && partition.topic().equals(record.originalTopic());
  }

  void add(SinkRecord record) {
    fed = true;
    if (!decoder.wants(record)) {
      return;
    }
    Event event = decoder.decode(record);
    if (event == null) {
      unreadable++;
      firstUnreadable = Math.min(firstUnreadable, record.originalKafkaOffset());
    } else {
      laneOf(event.change().shape().table(), record.topic()).add(event);
    }
    if (unreadable > 0 && current != null) {
      current.flag(unreadable, firstUnreadable);
      unreadable = 0;
      firstUnreadable = Lane.SETTLED;
    }
  }

  /** Follows each batch of records. */
  void seekIfDue(SinkTaskContext context) {
    decoder.takeSeek().ifPresent(offset -> context.offset(partition, offset));
  }

  Collection<Applier> appliers() {
    return appliers.values();
  }

  long firstUnsettled() {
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
      current = appliers.computeIfAbsent(table, unused -> applier(table, routedTopic)).lane();
    }
    return current;
  }

  private Applier applier(TableId table, String routedTopic) {
    Source source = new Source(table, partition.topic(), partition.partition(), routedTopic);
    return new Applier(new Lane(source, settings, meter), settings, deadLetters, severalPartitions);
  }
}
