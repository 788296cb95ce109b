package io.rowtide.cli.worker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.rowtide.cli.topic.DurableFiles;
import io.rowtide.cli.topic.StoredPartition;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.rest.ConnectEndpoint;
import io.rowtide.cluster.rest.ConnectorOffset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * All that a run stores, apart from records and indexes. It is one file, which is replaced whole,
 * so that a source's offset and the records before it never disagree.
 *
 * @param running whether sinks may have seen offsets that this does not know of
 * @param floor the lowest offset that a new record may have
 * @param configs by connector, with references in place of secrets
 * @param offsets by source connector
 */
record WorkerState(
    int version,
    boolean running,
    long floor,
    Map<String, Map<String, String>> configs,
    Map<String, List<ConnectorOffset>> offsets,
    List<StoredPartition> partitions) {
  static final int VERSION = 1;
  static final WorkerState EMPTY =
      new WorkerState(VERSION, false, 0, Map.of(), Map.of(), List.of());

  /** Connect gives a task each whole number of an offset back as a long. */
  static final ObjectReader READER =
      ConnectEndpoint.JSON.reader().with(DeserializationFeature.USE_LONG_FOR_INTS);

  /** More records than can pass between two writings of the file. */
  private static final long CRASH_LEAP = 1L << 32;

  static WorkerState read(Path file) throws IOException {
    if (Files.notExists(file)) {
      return EMPTY;
    }
    try {
      JsonNode json = READER.readTree(Files.readAllBytes(file));
      if (json.path("version").asInt() > VERSION) {
        throw new UserException(
            "%s was written by a later version of Rowtide. Use that version.".formatted(file));
      }
      WorkerState state = READER.treeToValue(json, WorkerState.class);
      if (state != null && state.version == VERSION) {
        return state;
      }
    } catch (JsonProcessingException malformed) {
      // Its message would quote the file, and an offset can hold a key.
    }
    throw new UserException(
        "%s is damaged. Restore the folder, or delete it, which costs a snapshot.".formatted(file));
  }

  void write(Path file) throws IOException {
    DurableFiles.replace(file, ConnectEndpoint.JSON.writeValueAsBytes(this));
  }

  /**
   * A ledger's offsets never go back, so after a crash, records go on from past all that it has.
   */
  long nextFloor() {
    return running
        ? partitions.stream().mapToLong(StoredPartition::end).reduce(floor, Math::max) + CRASH_LEAP
        : floor;
  }
}
