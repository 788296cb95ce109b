package io.rowtide.tests.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A sink on a real worker, fed by scripts. */
final class SinkRig implements AutoCloseable {
  final Pipeline pipeline;
  final Connector sink;
  final Database target;
  private final Producer<byte[], byte[]> producer;
  private boolean closed;

  SinkRig() {
    this(new Pipeline());
  }

  SinkRig(MirrorTarget target) {
    this(new Pipeline(target));
  }

  SinkRig(Pipeline pipeline) {
    this.pipeline = pipeline.patience(Duration.ofSeconds(30));
    sink = pipeline.sinkConnector();
    target = pipeline.target();
    // A new topic can refuse the first request and take the second, if both are in flight.
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                pipeline.worker().broker().bootstrapServers(),
                "max.in.flight.requests.per.connection",
                1),
            new ByteArraySerializer(),
            new ByteArraySerializer());
  }

  /** A table with the columns id and note, until the test gives it others. */
  Script table(String name) {
    return table(new TableId("public", name), pipeline.topic(name), 1);
  }

  /** The same, with a setting of its own. */
  Script table(String name, String setting, String value) {
    sink.set("table.public.%s.%s".formatted(name, setting), value);
    return table(name);
  }

  Script table(TableId table, String topic, int partitions) {
    NewTopic created = new NewTopic(topic, partitions, (short) 1);
    Topics.join(pipeline.topics().admin().createTopics(List.of(created)).all());
    return new Script(producer, topic, table);
  }

  /** Another table in a script's topic. */
  Script tableBeside(Script neighbour, String name) {
    return new Script(producer, neighbour.topic(), new TableId("public", name));
  }

  /** Starts or restarts the sink, once all that was scripted so far is in Kafka. */
  void start() {
    producer.flush();
    sink.start();
  }

  /** Turns the dead-letter queue on, and returns its topic. */
  String askForDeadLetters() {
    String topic = pipeline.prefix() + "-dead";
    sink.set("errors.tolerance", "all")
        .set("errors.log.enable", true)
        .set("errors.deadletterqueue.topic.name", topic)
        .set("errors.deadletterqueue.topic.replication.factor", 1)
        .set("errors.deadletterqueue.context.headers.enable", true);
    return topic;
  }

  /** The rows of a query, each as its values with spaces between. */
  List<String> rows(String sql) {
    return target.rows(sql).stream().map(row -> String.join(" ", row)).toList();
  }

  void awaitRows(String sql, String... expected) {
    pipeline.awaitAsserted(() -> assertThat(rows(sql)).containsExactly(expected));
  }

  /** Waits for the ids and notes of a mirror. */
  void awaitNotes(String mirror, String... expected) {
    awaitRows("SELECT id, note FROM " + mirror + " ORDER BY id", expected);
  }

  void awaitLedger(String mirror, String columns, String expected) {
    awaitRows(
        "SELECT %s FROM _rowtide_ledger WHERE mirror = '%s'".formatted(columns, mirror), expected);
  }

  /** Waits until so many tables are blocked, and returns the reason for each. */
  Map<String, String> awaitBlocked(int tables) {
    sink.expectHeldTables();
    String blocked = "FROM _rowtide_ledger WHERE state = 'blocked'";
    awaitRows("SELECT count(*) " + blocked, String.valueOf(tables));
    return target.rows("SELECT mirror, reason " + blocked).stream()
        .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
  }

  /** Runs the first block of SQL that a message offers. */
  void runSqlOf(String message) {
    target.runSqlOf(message);
  }

  /** The offset that the sink has committed for a script's topic; zero if none. */
  long committed(Script script) {
    OffsetAndMetadata offset =
        Topics.join(
                pipeline
                    .topics()
                    .admin()
                    .listConsumerGroupOffsets("connect-" + sink.name())
                    .partitionsToOffsetAndMetadata())
            .get(new TopicPartition(script.topic(), 0));
    return offset == null ? 0 : offset.offset();
  }

  /** Removes a topic's records below an offset, as retention does. -1 stands for its end. */
  void expire(Script script, long offset) {
    producer.flush();
    Topics.join(
        pipeline
            .topics()
            .admin()
            .deleteRecords(
                Map.of(new TopicPartition(script.topic(), 0), RecordsToDelete.beforeOffset(offset)))
            .all());
  }

  /** The reason that the ledger gives for a mirror's state. */
  String reason(String mirror) {
    return rows("SELECT reason FROM _rowtide_ledger WHERE mirror = '%s'".formatted(mirror)).get(0);
  }

  String workerLog() {
    try {
      return Files.readString(pipeline.worker().log(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A test that closes its rig to take another, and then is not run, closes the first twice. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      producer.close(Duration.ZERO);
      pipeline.close();
    }
  }
}
