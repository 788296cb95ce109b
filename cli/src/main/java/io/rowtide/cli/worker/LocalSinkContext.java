package io.rowtide.cli.worker;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** What a sink task asks of its worker. */
final class LocalSinkContext extends PluginContext implements SinkTaskContext {
  /** The task finds this by its name, as it does in Connect's context. */
  private final LocalConsumer consumer;

  private final Map<String, String> config;
  private final ErrantRecordReporter deadLetters;
  private final Map<TopicPartition, Long> seeks = new HashMap<>();
  private long timeoutMs;

  LocalSinkContext(
      Map<String, String> config, LocalConsumer consumer, ErrantRecordReporter deadLetters) {
    this.config = config;
    this.consumer = consumer;
    this.deadLetters = deadLetters;
  }

  /** How soon the task has more to do, even if no record comes. */
  Duration timeout() {
    return Duration.ofMillis(timeoutMs);
  }

  /** The seeks that have been asked for since the last call. */
  Map<TopicPartition, Long> takeSeeks() {
    Map<TopicPartition, Long> asked = Map.copyOf(seeks);
    seeks.clear();
    return asked;
  }

  @Override
  public Map<String, String> configs() {
    return config;
  }

  @Override
  public void offset(Map<TopicPartition, Long> offsets) {
    seeks.putAll(offsets);
  }

  @Override
  public void offset(TopicPartition partition, long offset) {
    seeks.put(partition, offset);
  }

  @Override
  public void timeout(long ms) {
    timeoutMs = ms;
  }

  @Override
  public Set<TopicPartition> assignment() {
    return consumer.assignment();
  }

  @Override
  public void pause(TopicPartition... partitions) {
    consumer.pause(List.of(partitions));
  }

  @Override
  public void resume(TopicPartition... partitions) {
    consumer.resume(List.of(partitions));
  }

  /** There is one within a second anyway. */
  @Override
  public void requestCommit() {}

  @Override
  public ErrantRecordReporter errantRecordReporter() {
    return deadLetters;
  }
}
