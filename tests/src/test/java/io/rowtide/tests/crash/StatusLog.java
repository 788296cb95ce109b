package io.rowtide.tests.crash;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Connect's status topic. It shows every failure, even one that a rebalance has since covered up.
 */
final class StatusLog implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String TASK = "status-task-";

  private record Status(String state, String worker, int generation, String trace) {}

  private final KafkaConsumer<String, String> consumer;
  private final Map<String, Status> newest = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  StatusLog(KafkaBroker broker, String topic) {
    consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", broker.bootstrapServers(), "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(List.of(new TopicPartition(topic, 0)));
  }

  synchronized void requireNoFailure() {
    catchUp();
    if (!failures.isEmpty()) {
      throw new AssertionError(String.join("\n", failures));
    }
  }

  /** The connectors whose first task was last seen running on this worker. */
  synchronized List<String> runningOn(ConnectWorker worker) {
    requireNoFailure();
    return newest.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(TASK) && entry.getKey().endsWith("-0"))
        .filter(entry -> entry.getValue().state().equals("RUNNING"))
        .filter(entry -> entry.getValue().worker().equals(worker.url().getAuthority()))
        .map(entry -> entry.getKey().substring(TASK.length()).replaceFirst("-0$", ""))
        .sorted()
        .toList();
  }

  private void catchUp() {
    for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(5))) {
      if (record.value() == null) {
        newest.remove(record.key());
      } else if (!record.key().startsWith("status-topic-")) {
        note(record.key(), parse(record.value()));
      }
    }
  }

  private void note(String key, Status status) {
    if (status.state().equals("FAILED")) {
      failures.add("%s is FAILED on %s: %s".formatted(key, status.worker(), status.trace()));
    }
    newest.merge(key, status, (old, next) -> next.generation() < old.generation() ? old : next);
  }

  private static Status parse(String json) {
    try {
      JsonNode fields = JSON.readTree(json);
      return new Status(
          fields.path("state").asText(),
          fields.path("worker_id").asText(),
          fields.path("generation").asInt(),
          fields.path("trace").asText());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    consumer.close();
  }
}
