package io.rowtide.sink;

import io.rowtide.core.Version;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.task.FaultRelay;
import io.rowtide.sink.task.SinkLoop;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** Connect's handle on a {@link SinkLoop}. */
public abstract class MirrorSinkTask extends SinkTask {
  private final SinkType type;
  private @Nullable SinkLoop loop;
  private @Nullable FaultRelay relay;

  protected MirrorSinkTask(SinkType type) {
    this.type = type;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  /** Does not connect: Connect would not retry an outage here. */
  @Override
  public void start(Map<String, String> config) {
    Settings settings = new Settings(type.settings(), config);
    SinkValidator.ofSettings(type, settings).throwIfAny();

    loop = new SinkLoop(settings, type.stores(settings), context);
    relay = FaultRelay.start(settings, context);
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    started().open(partitions);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    started().put(records);
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> read) {
    return started().committable(read);
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    if (loop != null) {
      loop.release(partitions);
    }
  }

  @Override
  public void stop() {
    if (relay != null) {
      relay.close();
    }
    if (loop != null) {
      loop.close();
    }
  }

  private SinkLoop started() {
    return Objects.requireNonNull(loop, "the task has not started");
  }
}
