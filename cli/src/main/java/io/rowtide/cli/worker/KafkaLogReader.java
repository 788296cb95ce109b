package io.rowtide.cli.worker;

import io.rowtide.cli.topic.LocalRecord;
import io.rowtide.cluster.UserException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;

/** Reads the folder of a broker that is not running. */
record KafkaLogReader(Path folder) {
  private static final Pattern PARTITION = Pattern.compile("(.+)-(\\d{1,9})");

  /** Each topic's are in their order. */
  List<TopicPartition> partitions() throws IOException {
    return list(folder).stream()
        .map(each -> PARTITION.matcher(String.valueOf(each.getFileName())))
        .filter(Matcher::matches)
        .map(name -> new TopicPartition(name.group(1), Integer.parseInt(name.group(2))))
        .sorted(Comparator.comparingInt(TopicPartition::partition))
        .toList();
  }

  /** The offset below which records were deleted, though a file may still have them. */
  long start(TopicPartition id) throws IOException {
    long start =
        segments(id).stream()
            .mapToLong(
                file -> Long.parseLong(String.valueOf(file.getFileName()).split("\\.", 2)[0]))
            .min()
            .orElse(0);
    Path checkpoint = folder.resolve("log-start-offset-checkpoint");
    String prefix = id.topic() + " " + id.partition() + " ";
    return (Files.exists(checkpoint) ? Files.readAllLines(checkpoint) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith(prefix))
            .mapToLong(line -> Long.parseLong(line.substring(prefix.length())))
            .reduce(start, Math::max);
  }

  /**
   * A partition ends before a batch that a crash has torn, as it would for the broker. Damage that
   * has good records after it is no tear, and is refused.
   */
  void read(TopicPartition id, IOConsumer<LocalRecord> reader) throws IOException {
    Path torn = null;
    for (Path segment : segments(id)) {
      FileRecords records = FileRecords.open(segment.toFile(), false);
      long unread = records.sizeInBytes();
      try {
        for (RecordBatch batch : records.batches()) {
          if (!batch.isValid()) {
            torn = segment;
            continue;
          } else if (torn != null) {
            throw new UserException(
                "The state folder's file %s is damaged, and so cannot be converted. Nothing has been changed. Restore the folder from a backup, or move it away to start with a new snapshot."
                    .formatted(torn));
          }
          unread -= batch.sizeInBytes();
          if (!batch.isControlBatch()) {
            for (var record : batch) {
              reader.accept(
                  new LocalRecord(
                      record.offset(),
                      record.timestamp(),
                      true,
                      Utils.toNullableArray(record.key()),
                      Utils.toNullableArray(record.value()),
                      Stream.of(record.headers())
                          .map(each -> new LocalRecord.HeaderBytes(each.key(), each.value()))
                          .toList()));
            }
          }
        }
      } catch (CorruptRecordException malformed) {
        // The bytes that are left unread tell of it.
      } finally {
        records.channel().close();
      }
      torn = unread > 0 ? segment : torn;
    }
  }

  /** What compaction would leave of a topic. */
  Map<ByteBuffer, byte[]> latestByKey(String topic) throws IOException {
    Map<ByteBuffer, LocalRecord> latest = new HashMap<>();
    for (TopicPartition id : partitions()) {
      if (id.topic().equals(topic)) {
        read(
            id,
            record ->
                latest.merge(
                    ByteBuffer.wrap(Objects.requireNonNull(record.key())),
                    record,
                    BinaryOperator.maxBy(Comparator.comparingLong(LocalRecord::offset))));
      }
    }
    Map<ByteBuffer, byte[]> values = new HashMap<>();
    latest.forEach((key, record) -> values.compute(key, (same, none) -> record.value()));
    return values;
  }

  /** A swap file is a compacted segment that had yet to be given its name. */
  private List<Path> segments(TopicPartition id) throws IOException {
    return list(folder.resolve(id.toString())).stream()
        .filter(file -> String.valueOf(file.getFileName()).matches("\\d+\\.log(\\.swap)?"))
        .toList();
  }

  private static List<Path> list(Path parent) throws IOException {
    try (Stream<Path> files = Files.list(parent)) {
      return files.sorted().toList();
    }
  }
}
