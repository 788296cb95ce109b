package io.rowtide.cli.run;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.connect.ConnectorStatus;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Secrets;
import io.rowtide.cli.replication.Replication;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Workspace;
import io.rowtide.core.Digest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/**
 * A broker and a worker on loopback, which ask for a password that is made for this run. The
 * connectors' secrets are in the worker's environment, and so never in Kafka's files.
 */
public final class LocalCluster implements AutoCloseable {
  private static final int MOST_RECORD_BYTES = 64 << 20;

  private final StateFolder state;
  private final Workspace workspace;
  private final KafkaBroker broker;
  private final ConnectWorker worker;
  private final KafkaOptions workerOptions;
  private boolean running;

  public LocalCluster(StateFolder state) {
    this.state = state;
    workspace = new Workspace(state.logs());
    String password = UUID.randomUUID().toString();
    broker =
        new KafkaBroker(
            workspace,
            "broker",
            new KafkaOptions()
                .quickStart()
                .password(password)
                .deafToInterrupts()
                .set("log.dirs", state.kafka())
                .set("message.max.bytes", MOST_RECORD_BYTES)
                // The source's log is released once Kafka has it, and there is no second broker.
                .set("log.flush.interval.messages", 1)
                // Records go when the sink has them, and not before.
                .set("log.retention.ms", -1)
                .set("log.retention.check.interval.ms", 2000)
                .set("log.initial.task.delay.ms", 2000)
                .set("log.segment.delete.delay.ms", 0)
                .set("log.segment.bytes", 2 * MOST_RECORD_BYTES));
    workerOptions =
        new KafkaOptions()
            .jvm("-XX:+UseParallelGC")
            .password(password)
            .deafToInterrupts()
            .set("config.providers", "env")
            .set(
                "config.providers.env.class",
                "org.apache.kafka.common.config.provider.EnvVarConfigProvider")
            .set("offset.flush.interval.ms", 500)
            .set("fetch.max.wait.ms", 50)
            .set("consumer.fetch.max.wait.ms", 100)
            .set("consumer.session.timeout.ms", 10_000)
            .set("producer.max.request.size", MOST_RECORD_BYTES)
            .set("producer.buffer.memory", MOST_RECORD_BYTES);
    worker = new ConnectWorker(workspace, "worker", broker, workerOptions);
    workspace.beforeClosing(this::stop);
  }

  /**
   * A config for this worker, whose every secret is in its environment. Call it before starting.
   */
  public Config lend(Config config, Secrets secrets) {
    Config resolved = secrets.resolveAll(config);
    Config lent = config;
    for (String key : config.settings().keySet()) {
      if (Secrets.isReference(config.get(key))) {
        String variable = "ROWTIDE_SECRET_" + Digest.hex(12, config.name(), key);
        workerOptions.environment(variable, Objects.requireNonNull(resolved.settings().get(key)));
        lent = lent.with(key, "${env:" + variable + "}");
      }
    }
    return !lent.isSink() && lent.get("index.dir").isEmpty()
        ? lent.with("index.dir", state.index().toString())
        : lent;
  }

  /** Its connectors are all stopped, whatever they were left as. */
  public Cluster start() {
    broker.start();
    state.note(broker.process());
    worker.start();
    state.note(worker.process());
    synchronized (this) {
      running = true;
    }
    return stopConnectors();
  }

  public static void requireOwner(Replication file, Cluster cluster, Path folder) {
    List<Connector> foreign = cluster.connectors(name -> !file.owns(name));
    if (!foreign.isEmpty()) {
      throw new Refusal(
          "%s holds the state of another replication, which has the connector %s. Give this one a --state of its own, or its old name."
              .formatted(folder, foreign.get(0).name()));
    }
  }

  /** Lets Kafka drop what the sinks have committed. */
  void trim(List<String> sinks) {
    try (Admin admin = Admin.create(broker.clientSettings())) {
      for (String sink : sinks) {
        Map<TopicPartition, RecordsToDelete> applied = new HashMap<>();
        admin
            .listConsumerGroupOffsets("connect-" + sink)
            .partitionsToOffsetAndMetadata()
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .forEach(
                (partition, next) ->
                    applied.put(partition, RecordsToDelete.beforeOffset(next.offset())));
        admin.deleteRecords(applied).all().toCompletionStage().toCompletableFuture().join();
      }
    }
  }

  /** A source that stops in good order stores its offset and keeps its index. */
  Cluster stopConnectors() {
    Cluster cluster = new Cluster(worker.client());
    cluster.stop(
        cluster.connectors(name -> true).stream()
            .filter(connector -> !connector.status().is(ConnectorStatus.State.STOPPED))
            .map(Connector::name)
            .toList());
    return cluster;
  }

  private synchronized void stop() {
    if (running) {
      running = false;
      try {
        if (worker.process().isAlive() && broker.process().isAlive()) {
          stopConnectors();
        }
      } finally {
        worker.stop();
        broker.stop();
      }
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
