package io.rowtide.cli.worker;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cli.topic.PartitionLog;
import io.rowtide.cluster.rest.ConnectEndpoint;
import io.rowtide.cluster.rest.ConnectorOffset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * The sources' offsets. One waits until each record before it is in the target or on the disk, and
 * is shown to nobody until it has been written itself.
 */
final class SourceOffsets {
  /**
   * The offsets of one poll, of which a null one removes its partition's.
   *
   * @param ends where each partition that has had records ended after that poll
   * @param onStored runs once they are written
   */
  record Polled(
      Map<Map<String, ?>, @Nullable Map<String, ?>> offsets,
      Map<PartitionLog, Long> ends,
      Runnable onStored) {
    boolean isSafe() {
      return ends.entrySet().stream().allMatch(end -> end.getKey().isSafeBelow(end.getValue()));
    }
  }

  private final Map<String, Queue<Polled>> waiting = new ConcurrentHashMap<>();
  private final Map<String, List<ConnectorOffset>> safe;
  private final List<Runnable> toTell = new ArrayList<>();
  private volatile Map<String, List<ConnectorOffset>> stored;

  SourceOffsets(Map<String, List<ConnectorOffset>> stored) {
    this.stored = stored;
    safe = new TreeMap<>(stored);
  }

  void add(String connector, Polled polled) {
    waiting.computeIfAbsent(connector, name -> new ConcurrentLinkedQueue<>()).add(polled);
  }

  List<ConnectorOffset> stored(String connector) {
    return stored.getOrDefault(connector, List.of());
  }

  /** Takes what to do after each reading. */
  OffsetStorageReader reader(String connector, Runnable onRead) {
    return new OffsetStorageReader() {
      @Override
      public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
        return offsets(List.of(partition)).get(partition);
      }

      @Override
      public <T> Map<Map<String, T>, Map<String, Object>> offsets(
          Collection<Map<String, T>> partitions) {
        Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
        for (ConnectorOffset each : stored(connector)) {
          partitions.stream()
              .filter(each.partition()::equals)
              .forEach(partition -> found.put(partition, each.offset()));
        }
        onRead.run();
        return found;
      }
    };
  }

  synchronized void delete(String connector) {
    waiting.remove(connector);
    safe.remove(connector);
  }

  /** The offsets that may be written now. */
  synchronized Map<String, List<ConnectorOffset>> safe() throws IOException {
    for (Map.Entry<String, Queue<Polled>> source : waiting.entrySet()) {
      Map<Map<String, ?>, @Nullable Map<String, ?>> latest = new HashMap<>();
      Queue<Polled> polls = source.getValue();
      while (!polls.isEmpty() && polls.element().isSafe()) {
        Polled polled = polls.remove();
        latest.putAll(polled.offsets());
        toTell.add(polled.onStored());
      }
      List<ConnectorOffset> all = new ArrayList<>(safe.getOrDefault(source.getKey(), List.of()));
      all.removeIf(offset -> latest.containsKey(offset.partition()));
      for (var entry : latest.entrySet()) {
        if (entry.getValue() != null) {
          all.add(new ConnectorOffset(asRead(entry.getKey()), asRead(entry.getValue())));
        }
      }
      safe.put(source.getKey(), all);
    }
    return new TreeMap<>(safe);
  }

  /** Takes what {@link #safe} last gave, once that is written. */
  synchronized void publish(Map<String, List<ConnectorOffset>> written) {
    stored = written;
    toTell.forEach(Runnable::run);
    toTell.clear();
  }

  /** As a later run will read it. */
  static Map<String, Object> asRead(Object fields) throws IOException {
    JsonNode json = ConnectEndpoint.JSON.valueToTree(fields);
    return WorkerState.READER.forType(Map.class).readValue(json);
  }
}
