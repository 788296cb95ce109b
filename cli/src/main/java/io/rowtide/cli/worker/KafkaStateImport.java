package io.rowtide.cli.worker;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cli.topic.LocalTopics;
import io.rowtide.cli.topic.PartitionLog;
import io.rowtide.cli.topic.StoredPartition;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.rest.ConnectorOffset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * Takes over a state folder from when a run started a broker: the connectors' configs, both sides'
 * offsets, and the records that were not applied, at the offsets that the ledgers know. Kafka's
 * files go only once the new state is written, so a crash meanwhile costs nothing.
 */
final class KafkaStateImport {
  private static final String CONFIGS = "worker-configs";
  private static final String CONFIG_KEY = "connector-";
  private static final String SOURCE_OFFSETS = "worker-offsets";
  private static final String SINK_OFFSETS = "__consumer_offsets";
  private static final Pattern NOT_OF_A_TABLE =
      Pattern.compile("__.*|worker-(configs|offsets|status)");

  private final KafkaLogReader kafka;

  private KafkaStateImport(KafkaLogReader kafka) {
    this.kafka = kafka;
  }

  /** Does nothing unless the folder has Kafka's files. */
  static void run(RunStateFolder folder) throws IOException {
    if (Files.isDirectory(folder.kafka())) {
      endOrphans(folder.kafka().resolveSibling("servers"));
      if (Files.notExists(folder.state())) {
        try {
          new KafkaStateImport(new KafkaLogReader(folder.kafka())).into(folder);
        } finally {
          if (Files.notExists(folder.state())) {
            // If the copy has filled the disk, it must not go on filling it.
            FileUtils.deleteDirectory(folder.topics().toFile());
          }
        }
      }
      FileUtils.deleteDirectory(folder.logs().toFile());
      FileUtils.deleteDirectory(folder.kafka().toFile());
    }
  }

  /** The broker and worker of a run that was killed live on. */
  private static void endOrphans(Path servers) throws IOException {
    for (String line : Files.exists(servers) ? Files.readAllLines(servers) : List.<String>of()) {
      ProcessIdentity.find(line)
          .ifPresent(
              orphan -> {
                orphan.destroyForcibly();
                Waiter.until(Duration.ofSeconds(10), () -> orphan.info().command().isEmpty());
              });
    }
    Files.deleteIfExists(servers);
  }

  private void into(RunStateFolder folder) throws IOException {
    Map<TopicPartition, StoredPartition.Commit> commits = sinkOffsets();
    LocalTopics topics = new LocalTopics(folder.topics(), List.of(), 0);
    for (TopicPartition id : kafka.partitions()) {
      if (!NOT_OF_A_TABLE.matcher(id.topic()).matches()) {
        copy(id, commits.get(id), topics);
      }
    }
    new WorkerState(WorkerState.VERSION, false, 0, configs(), sourceOffsets(), topics.stored())
        .write(folder.state());
  }

  private void copy(
      TopicPartition id, StoredPartition.@Nullable Commit committed, LocalTopics topics)
      throws IOException {
    long start = Math.max(kafka.start(id), committed == null ? 0 : committed.offset());
    PartitionLog partition =
        topics.add(
            new StoredPartition(id.topic(), id.partition(), start, start, committed, List.of()));
    kafka.read(
        id,
        record -> {
          if (record.offset() >= partition.end()) {
            partition.append(record);
          }
          if (topics.isFull()) {
            partition.spill();
          }
        });
    partition.spill();
  }

  private Map<String, Map<String, String>> configs() throws IOException {
    Map<String, Map<String, String>> configs = new TreeMap<>();
    for (Map.Entry<ByteBuffer, byte[]> latest : kafka.latestByKey(CONFIGS).entrySet()) {
      String key = Utils.utf8(latest.getKey());
      if (key.startsWith(CONFIG_KEY)) {
        Map<String, String> settings = new TreeMap<>();
        WorkerState.READER
            .readTree(latest.getValue())
            .path("properties")
            .properties()
            .forEach(each -> settings.put(each.getKey(), each.getValue().asText()));
        configs.put(key.substring(CONFIG_KEY.length()), settings);
      }
    }
    return configs;
  }

  /** A key is a list of the connector's name and the partition. */
  private Map<String, List<ConnectorOffset>> sourceOffsets() throws IOException {
    Map<String, List<ConnectorOffset>> offsets = new TreeMap<>();
    for (Map.Entry<ByteBuffer, byte[]> latest : kafka.latestByKey(SOURCE_OFFSETS).entrySet()) {
      JsonNode key = WorkerState.READER.readTree(Utils.utf8(latest.getKey()));
      offsets
          .computeIfAbsent(key.get(0).asText(), connector -> new ArrayList<>())
          .add(
              new ConnectorOffset(
                  SourceOffsets.asRead(key.get(1)),
                  SourceOffsets.asRead(WorkerState.READER.readTree(latest.getValue()))));
    }
    return offsets;
  }

  /** Reads the group coordinator's OffsetCommitKey, of version 0 or 1, and OffsetCommitValue. */
  private Map<TopicPartition, StoredPartition.Commit> sinkOffsets() throws IOException {
    Map<TopicPartition, StoredPartition.Commit> commits = new HashMap<>();
    for (Map.Entry<ByteBuffer, byte[]> latest : kafka.latestByKey(SINK_OFFSETS).entrySet()) {
      ByteBuffer key = latest.getKey().duplicate();
      if (key.getShort() <= 1 && text(key, key.getShort()).startsWith("connect-")) {
        TopicPartition id = new TopicPartition(text(key, key.getShort()), key.getInt());
        ByteBuffer value = ByteBuffer.wrap(latest.getValue());
        short version = value.getShort();
        long offset = value.getLong();
        // From version 3, a leader epoch follows. From version 4, a length is a varint.
        value.position(value.position() + (version >= 3 ? Integer.BYTES : 0));
        int length = version >= 4 ? ByteUtils.readUnsignedVarint(value) - 1 : value.getShort();
        commits.put(id, new StoredPartition.Commit(offset, text(value, length)));
      }
    }
    return commits;
  }

  private static String text(ByteBuffer buffer, int length) {
    byte[] bytes = new byte[Math.max(0, length)];
    buffer.get(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
