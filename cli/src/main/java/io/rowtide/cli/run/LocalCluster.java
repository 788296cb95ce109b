package io.rowtide.cli.run;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Workspace;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.core.Digest;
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

  private final RunStateFolder state;
  private final Workspace workspace;
  private final KafkaBroker broker;
  private final ConnectWorker worker;
  private final KafkaOptions workerOptions;
  private boolean running;

  public LocalCluster(RunStateFolder state) {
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
                .ignoreInterrupts()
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
            .ignoreInterrupts()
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

  /** The config as this worker takes it, with each secret in the worker's environment. */
  ConnectorConfig forWorker(ConnectorConfig config, SecretReferences secrets) {
    ConnectorConfig resolved = secrets.resolveAll(config);
    ConnectorConfig lent = config;
    for (String key : config.settings().keySet()) {
      if (SecretReferences.isReference(config.get(key))) {
        String variable = "ROWTIDE_SECRET_" + Digest.hex(12, config.name(), key);
        workerOptions.environment(variable, Objects.requireNonNull(resolved.settings().get(key)));
        lent = lent.with(key, "${env:" + variable + "}");
      }
    }
    return !lent.isSink() && lent.get("index.dir").isEmpty()
        ? lent.with("index.dir", state.index().toString())
        : lent;
  }

  /** Its connectors are all stopped, whatever they were left as. They must be this file's. */
  public ConnectCluster start(ReplicationFile file) {
    // The worker needs every secret from the start: it cannot even stop a mask that has none.
    file.configs().forEach(config -> forWorker(config, file.secrets()));
    broker.start();
    state.note(broker.process());
    worker.start();
    state.note(worker.process());
    synchronized (this) {
      running = true;
    }
    ConnectCluster cluster = stopConnectors();
    List<DeployedConnector> foreign = cluster.connectors(name -> !file.owns(name));
    if (!foreign.isEmpty()) {
      throw new UserException(
          "%s holds the state of another replication, which has the connector %s. Give this one a --state of its own, or its old name."
              .formatted(state.path(), foreign.get(0).name()));
    }
    return cluster;
  }

  /** Lets other commands on the same state reach the worker, until this is closed. */
  void announce() {
    RunningWorker.announce(
        state, workspace.resolve("login"), worker.url(), worker.authorization().orElseThrow());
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
  ConnectCluster stopConnectors() {
    ConnectCluster cluster = new ConnectCluster(worker.client());
    cluster.stop(
        cluster.connectors().stream()
            .filter(connector -> !connector.status().is(ConnectorStatus.State.STOPPED))
            .map(DeployedConnector::name)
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
