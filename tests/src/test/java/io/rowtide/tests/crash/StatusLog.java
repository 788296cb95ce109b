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
final class StatusLog {
  private static final String TASK = "status-task-";

  private record Status(String state, String worker, int generation) {}

  private final Map<String, Status> newest = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  synchronized void requireNoFailure() {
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

  synchronized void note(String key, JsonNode value) {
    Status status =
        new Status(
            value.path("state").asText(),
            value.path("worker_id").asText(),
            value.path("generation").asInt());
    if (status.state().equals("FAILED")) {
      failures.add("%s is FAILED on %s: %s".formatted(key, status.worker(), value.path("trace").asText()));
    }
    newest.merge(key, status, (old, next) -> next.generation() < old.generation() ? old : next);
  }
}
