package io.rowtide.cli.worker;

import io.rowtide.cli.topic.LocalCodec;
import io.rowtide.cli.topic.LocalRecord;
import io.rowtide.cli.topic.PartitionLog;
import io.rowtide.cluster.config.ConnectorConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** Drives a source task: its records go to their partitions, and its offsets wait behind them. */
final class SourceRunner extends TaskRunner {
  private static final Duration RECHECK = Duration.ofMillis(500);

  /** How long a task takes to read its stored offset back, at most, and then to act on it. */
  private static final Duration READ_BACK = Duration.ofMillis(500);

  private static final Duration RELEASE = Duration.ofMillis(30);

  private final SourceTask task;
  private final String ofTables;
  private final LocalCodec codec = new LocalCodec();
  private boolean polling;

  /** Whether an offset that follows rows has been stored since the task last read its own. */
  private volatile boolean hasLogToRelease;

  SourceRunner(SourceTask task, ConnectorConfig config, StateKeeper state) {
    super(config, state);
    this.task = task;
    ofTables = config.get(ConnectorConfig.PREFIX) + ".";
  }

  @Override
  protected void work() throws InterruptedException {
    try (TransformChain<SourceRecord> transforms = new TransformChain<>(config)) {
      task.initialize(new LocalSourceContext());
      task.start(config.settings());
      Set<PartitionLog> written = Set.of();
      while (!isStopping()) {
        Set<PartitionLog> last = written;
        if (followPause()) {
          state.signal().await(RECHECK, this::hasOrders);
        } else if (state.signal().await(RECHECK, () -> hasOrders() || hasRoom(last))) {
          written = send(poll(), transforms);
        }
      }
      awaitRelease();
    } finally {
      task.stop();
    }
  }

  @Override
  protected synchronized void wake(Thread own) {
    if (polling) {
      own.interrupt();
    }
  }

  private boolean hasRoom(Set<PartitionLog> written) {
    return !state.topics().isFull() && written.stream().noneMatch(PartitionLog::isTooFarAhead);
  }

  /** Only a poll may be interrupted: anywhere else, that could close a file. */
  private List<SourceRecord> poll() {
    try {
      synchronized (this) {
        polling = !isStopping();
        if (!polling) {
          return List.of();
        }
      }
      return task.poll();
    } catch (InterruptedException stopping) {
      return List.of();
    } finally {
      synchronized (this) {
        polling = false;
        Thread.interrupted();
      }
    }
  }

  /**
   * A record is acknowledged before it is safe. What the task makes of that is in a later offset,
   * which is stored only when the record is. Returns the partitions that have had records.
   */
  private Set<PartitionLog> send(
      List<SourceRecord> records, TransformChain<SourceRecord> transforms)
      throws InterruptedException {
    Map<Map<String, ?>, @Nullable Map<String, ?>> offsets = new HashMap<>();
    Map<PartitionLog, Long> ends = new HashMap<>();
    for (SourceRecord record : records) {
      boolean onlyCarriesOffset = !record.topic().startsWith(ofTables);
      SourceRecord sent = onlyCarriesOffset ? record : transforms.apply(record);
      long offset = 0;
      if (sent != null && !onlyCarriesOffset) {
        LocalRecord encoded = codec.encode(sent);
        PartitionLog partition =
            state.topics().partitionFor(sent.topic(), sent.kafkaPartition(), encoded.key());
        offset = partition.append(encoded);
        ends.put(partition, offset + 1);
      }
      offsets.put(record.sourcePartition(), record.sourceOffset());
      task.commitRecord(
          record,
          sent == null
              ? null
              : new RecordMetadata(new TopicPartition(sent.topic(), 0), offset, 0, 0, 0, 0));
    }
    if (!records.isEmpty()) {
      state
          .offsets()
          .add(config.name(), new SourceOffsets.Polled(offsets, ends, () -> stored(ends)));
      state.signal().raise();
    }
    return ends.keySet();
  }

  private void stored(Map<PartitionLog, Long> ends) {
    if (!ends.isEmpty()) {
      hasLogToRelease = true;
    }
    try {
      task.commit();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The source would else keep the log of this run's rows until the next run. */
  private void awaitRelease() {
    if (hasLogToRelease && !config.isPolled()) {
      state.signal().await(READ_BACK, () -> !hasLogToRelease);
      LockSupport.parkNanos(RELEASE.toNanos());
    }
  }

  private final class LocalSourceContext extends PluginContext implements SourceTaskContext {
    @Override
    public Map<String, String> configs() {
      return config.settings();
    }

    @Override
    public OffsetStorageReader offsetStorageReader() {
      return state
          .offsets()
          .reader(
              config.name(),
              () -> {
                hasLogToRelease = false;
                state.signal().raise();
              });
    }
  }
}
