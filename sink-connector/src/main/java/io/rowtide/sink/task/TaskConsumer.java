package io.rowtide.sink.task;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the task's own consumer what Connect's context does not tell. It never polls, seeks or
 * commits. Only the task's thread may use it. An answer is empty if Kafka gives none in time.
 */
final class TaskConsumer {
  private static final Logger log = LoggerFactory.getLogger(TaskConsumer.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Consumer<?, ?> consumer;

  TaskConsumer(Consumer<?, ?> consumer) {
    this.consumer = consumer;
  }

  /**
   * A client of our own would need the worker's Kafka settings and login, which no task is given.
   */
  static TaskConsumer of(SinkTaskContext context) {
    try {
      Field field = context.getClass().getDeclaredField("consumer");
      field.setAccessible(true);
      return new TaskConsumer((Consumer<?, ?>) field.get(context));
    } catch (ReflectiveOperationException | RuntimeException unreachable) {
      throw new ConnectException(
          "Cannot reach the task's consumer in %s, so the sink could not tell when Kafka drops records that it has not read. Run it on a Kafka Connect worker of version 3.9 to 4.4, or upgrade the plugin."
              .formatted(context.getClass().getName()),
          unreachable);
    }
  }

  /** The offset of the next record that it will give, past any transaction markers; or -1. */
  long position(TopicPartition partition) {
    return ask(() -> consumer.position(partition, Duration.ZERO)).orElse(-1L);
  }

  /** The group's offsets. A partition that has none maps to null. */
  Optional<Map<TopicPartition, OffsetAndMetadata>> committed(
      Collection<TopicPartition> partitions) {
    return ask(() -> consumer.committed(Set.copyOf(partitions), PATIENCE));
  }

  Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
    return ask(() -> consumer.beginningOffsets(partitions, PATIENCE)).orElse(Map.of());
  }

  Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
    return ask(() -> consumer.endOffsets(partitions, PATIENCE)).orElse(Map.of());
  }

  Set<TopicPartition> paused() {
    return ask(() -> Set.copyOf(consumer.paused())).orElse(Set.of());
  }

  private <T> Optional<T> ask(Supplier<T> question) {
    try {
      return Optional.of(question.get());
    } catch (WakeupException meantForConnect) {
      // That is how the worker tells its own loop to stop or pause.
      consumer.wakeup();
    } catch (RetriableException silence) {
      log.debug("Kafka gave no offsets: {}", silence.toString());
    }
    return Optional.empty();
  }
}
