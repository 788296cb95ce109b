package io.rowtide.cli.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.cli.topic.DurableFiles;
import io.rowtide.cli.topic.LocalCodec;
import io.rowtide.cli.topic.LocalRecord;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectEndpoint;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A sink's dead-letter queue: a file that is named for the topic, with a line of JSON to a record.
 */
final class DeadLetterFile implements ErrantRecordReporter {
  private final RunStateFolder folder;
  private final String topic;
  private final boolean tolerant;
  private final LocalCodec codec = new LocalCodec();

  DeadLetterFile(RunStateFolder folder, ConnectorConfig sink) {
    this.folder = folder;
    topic = sink.get("errors.deadletterqueue.topic.name");
    tolerant = sink.get("errors.tolerance").equalsIgnoreCase("all");
  }

  boolean isAskedFor() {
    return tolerant && !topic.isEmpty();
  }

  @Override
  public Future<Void> report(SinkRecord record, Throwable reason) {
    write(record, reason);
    return CompletableFuture.completedFuture(null);
  }

  /** Returns once the letter is on the disk. Several sinks may share the file. */
  void write(SinkRecord record, Throwable reason) {
    synchronized (DeadLetterFile.class) {
      LocalRecord encoded = codec.encode(record);
      try {
        ObjectNode letter =
            ConnectEndpoint.JSON
                .createObjectNode()
                .put("topic", record.originalTopic())
                .put("offset", record.originalKafkaOffset())
                .put("reason", reason.getMessage());
        ObjectNode headers = letter.putObject("headers");
        for (LocalRecord.HeaderBytes header : encoded.headers()) {
          byte[] value = header.value();
          headers.put(
              header.name(), value == null ? null : new String(value, StandardCharsets.UTF_8));
        }
        letter.set("key", json(encoded.key(), encoded.isJson()));
        letter.set("value", json(encoded.value(), encoded.isJson()));
        Path file = folder.deadLetters().resolve(topic.replaceAll("[^\\w.-]", "_") + ".jsonl");
        String line = (endsInMidLine(file) ? "\n" : "") + letter + "\n";
        DurableFiles.write(file, file.toFile().length(), line.getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new ConnectException(folder.unusable(e).getMessage());
      }
    }
  }

  /** A full disk or a crash can cut a letter short, which is then sent again. */
  private static boolean endsInMidLine(Path file) throws IOException {
    if (file.toFile().length() == 0) {
      return false;
    }
    try (RandomAccessFile letters = new RandomAccessFile(file.toFile(), "r")) {
      letters.seek(letters.length() - 1);
      return letters.read() != '\n';
    }
  }

  private static JsonNode json(byte @Nullable [] bytes, boolean isJson) throws IOException {
    if (bytes == null) {
      return NullNode.getInstance();
    }
    return isJson
        ? ConnectEndpoint.JSON.readTree(bytes).path("payload")
        : BinaryNode.valueOf(bytes);
  }
}
