package io.rowtide.cli.topic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** All the partitions of a run. */
public final class LocalTopics {
  private static final long MOST_MEMORY_BYTES =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);

  private final Path folder;
  private final long floor;
  private final List<PartitionLog> partitions = new CopyOnWriteArrayList<>();
  private final Map<String, List<PartitionLog>> byTopic = new HashMap<>();

  /** No new record will have an offset below {@code floor}. */
  public LocalTopics(Path folder, List<StoredPartition> stored, long floor) {
    this.folder = folder;
    this.floor = floor;
    stored.forEach(this::add);
  }

  /** In the order in which they were added. None is ever removed. */
  public List<PartitionLog> partitions() {
    return partitions;
  }

  public synchronized PartitionLog add(StoredPartition stored) {
    PartitionLog partition = new PartitionLog(folder, stored, floor);
    partitions.add(partition);
    byTopic.computeIfAbsent(stored.topic(), topic -> new ArrayList<>()).add(partition);
    return partition;
  }

  /**
   * A new topic has one partition. One that came from Kafka may have several, and a key then stays
   * in the one that Kafka's producer chose.
   */
  public synchronized PartitionLog partitionFor(
      String topic, @Nullable Integer chosen, byte @Nullable [] key) {
    List<PartitionLog> own = byTopic.get(topic);
    if (own == null) {
      return add(new StoredPartition(topic, 0, 0, 0, null, List.of()));
    } else if (chosen == null && key != null && own.size() > 1) {
      return own.get(Utils.toPositive(Utils.murmur2(key)) % own.size());
    }
    return own.get(Objects.requireNonNullElse(chosen, 0) % own.size());
  }

  public long memoryBytes() {
    return partitions.stream().mapToLong(PartitionLog::memoryBytes).sum();
  }

  public boolean isFull() {
    return memoryBytes() >= MOST_MEMORY_BYTES;
  }

  public List<StoredPartition> stored() {
    return partitions.stream().map(PartitionLog::stored).toList();
  }

  /**
   * Removes applied records from the disk, given what {@link #stored} gave, which has been written.
   *
   * @param exactly whether to write files anew for that, and not only to delete them
   */
  public void trim(List<StoredPartition> written, boolean exactly) throws IOException {
    for (int i = 0; i < written.size(); i++) {
      partitions.get(i).trim(written.get(i).start(), exactly);
    }
  }

  /** Deletes the files that a crash has left, of which the stored state does not know. */
  public void deleteStrayFiles() throws IOException {
    if (Files.isDirectory(folder)) {
      Set<Path> known = new HashSet<>();
      partitions.forEach(partition -> known.addAll(partition.files()));
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          if (!known.contains(file)) {
            Files.delete(file);
          }
        }
      }
    }
  }
}
