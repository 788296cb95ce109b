package io.rowtide.tests.benchmark.contender;

import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Topics;
import io.rowtide.tests.fixture.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A source connector and a sink. */
public record ConnectReplication(Pipeline pipeline) implements Replication {
  private static final int BROKER_ID = 1;

  @Override
  public Database source() {
    return pipeline.source();
  }

  @Override
  public Database target() {
    return pipeline.target();
  }

  /**
   * At Kafka's defaults, a sink would notice a topic that came after it only five minutes later.
   */
  @Override
  public void prepare(Orders orders) {
    List<NewTopic> topics =
        orders.tables().stream()
            .map(table -> new NewTopic(pipeline.topic(table), 1, (short) 1))
            .toList();
    Topics.join(pipeline.topics().admin().createTopics(topics).all());
    Map<TopicPartition, OffsetSpec> ends =
        topics.stream()
            .collect(
                Collectors.toMap(
                    topic -> new TopicPartition(topic.name(), 0), topic -> OffsetSpec.latest()));
    // The broker answers only once it has made every log, and at first may not know the topics.
    Wait.atMost(Duration.ofMinutes(1))
        .ignoreException(IllegalStateException.class)
        .until(() -> Topics.join(pipeline.topics().admin().listOffsets(ends).all()) != null);
  }

  /** Neither connector waits for the other to be running. */
  @Override
  public void start() {
    CompletableFuture<Void> source = CompletableFuture.runAsync(pipeline.sourceConnector()::start);
    pipeline.sinkConnector().start();
    source.join();
  }

  @Override
  public OptionalLong kafkaBytes() {
    return OptionalLong.of(
        Topics.join(pipeline.topics().admin().describeLogDirs(List.of(BROKER_ID)).allDescriptions())
            .get(BROKER_ID)
            .values()
            .stream()
            .flatMap(folder -> folder.replicaInfos().entrySet().stream())
            .filter(log -> log.getKey().topic().startsWith(pipeline.prefix() + "."))
            .mapToLong(log -> log.getValue().size())
            .sum());
  }

  @Override
  public void stop() {
    pipeline.sourceConnector().stop();
  }

  @Override
  public void resume() {
    pipeline.sourceConnector().resume();
  }

  @Override
  public void requireNoFailure() {
    if (!pipeline.worker().process().isAlive()) {
      throw new IllegalStateException("The worker died. See " + pipeline.worker().log());
    }
    pipeline.requireNoFailure();
  }

  @Override
  public String trackArrivals() {
    return "pg_xact_commit_timestamp(xmin)";
  }

  @Override
  public void close() {
    pipeline.close();
  }
}
