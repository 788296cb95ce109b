package io.rowtide.tests.crash;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.server.KafkaBroker;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Follows one of Connect's own topics, which costs the workers less than being asked. */
final class TopicTail implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final CompletableFuture<Void> reading;
  private volatile boolean stopping;

  /** The listener gets each key with its value, which is a missing node for a tombstone. */
  TopicTail(KafkaBroker broker, String topic, BiConsumer<String, JsonNode> listener) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers", broker.bootstrapServers(),
            "auto.offset.reset", "earliest",
            "isolation.level", "read_committed");
    reading = Threads.start(() -> read(config, topic, listener));
  }

  private void read(
      Map<String, Object> config, String topic, BiConsumer<String, JsonNode> listener) {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      while (!stopping) {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(500))) {
          listener.accept(record.key(), JSON.readTree(Objects.toString(record.value(), "")));
        }
      }
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws if the topic could not be followed to here. */
  @Override
  public void close() {
    stopping = true;
    Threads.join(List.of(reading));
  }
}
