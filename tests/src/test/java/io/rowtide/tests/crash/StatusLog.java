package io.rowtide.tests.crash;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.core.fault.TablesHeldException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Connect's status topic. It shows every failure, even one that a rebalance has since covered up.
 */
final class StatusLog {
  private static final String TASK = "status-task-";
  private static final String CONNECTOR = "status-connector-";

  private record Status(String state, String worker, int generation) {}

  private final Map<String, Status> newest = new HashMap<>();
  private final List<String> failures = new ArrayList<>();
  private final boolean exactlyOnce;
  private final BiConsumer<String, ConnectFailure> onConnectFailure;
  private final BiConsumer<String, String> onHold;

  StatusLog(
      boolean exactlyOnce,
      BiConsumer<String, ConnectFailure> onConnectFailure,
      BiConsumer<String, String> onHold) {
    this.onHold = onHold;
    this.exactlyOnce = exactlyOnce;
    this.onConnectFailure = onConnectFailure;
  }

  synchronized void requireNoFailure() {
    if (!failures.isEmpty()) {
      throw new AssertionError(String.join("\n", failures));
    }
  }

  synchronized void note(String key, JsonNode value) {
    Status status =
        new Status(
            value.path("state").asText(),
            value.path("worker_id").asText(),
            value.path("generation").asInt());
    newest.merge(key, status, (old, next) -> next.generation() < old.generation() ? old : next);
    if (status.state().equals("FAILED")) {
      String trace = value.path("trace").asText();
      Optional<ConnectFailure> known = ConnectFailure.of(trace, exactlyOnce);
      if (known.isPresent() && key.startsWith(TASK)) {
        onConnectFailure.accept(connectorOf(key), known.get());
      } else if (TablesHeldException.isTrace(trace) && key.startsWith(CONNECTOR)) {
        onHold.accept(key.substring(CONNECTOR.length()), trace);
      } else {
        failures.add("%s is FAILED on %s: %s".formatted(key, status.worker(), trace));
      }
    }
  }

  /** A stale task's failure does not count, if its successor runs. */
  synchronized boolean isFailed(String source) {
    return newest.get(TASK + source + "-0").state().equals("FAILED");
  }

  private static String connectorOf(String key) {
    return key.substring(TASK.length(), key.lastIndexOf('-'));
  }
}
