package io.rowtide.tests.benchmark;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** Fresh servers for one measurement: a source, a target, a broker and a worker. */
record Stack(Workspace workspace, Engine from, Engine to, ConnectWorker worker)
    implements AutoCloseable {
  static Stack start(
      String name, Source source, Target target, UnaryOperator<KafkaOptions> changes) {
    Path logs = Installation.home().resolve("tests/target/benchmark").resolve(name);
    System.out.printf("%s (logs in %s)%n", name, logs);
    Workspace workspace = new Workspace(logs);
    try {
      Engine from = source.start(workspace);
      Engine to = target.start(workspace);
      KafkaBroker broker = new KafkaBroker(workspace, "broker", new KafkaOptions());
      broker.start();
      ConnectWorker worker =
          new ConnectWorker(workspace, "worker", broker, changes.apply(workerOptions()));
      worker.start();
      return new Stack(workspace, from, to, worker);
    } catch (RuntimeException failure) {
      workspace.close();
      throw failure;
    }
  }

  private static KafkaOptions workerOptions() {
    return new KafkaOptions()
        .heap("2g")
        .jvm("-Xms2g", "-XX:+UseParallelGC")
        .set("producer.batch.size", 524288)
        .set("producer.linger.ms", 5)
        .set("producer.compression.type", "lz4")
        .set("consumer.max.poll.records", 10000)
        .set("consumer.max.partition.fetch.bytes", 8388608)
        .set("consumer.metadata.max.age.ms", 500);
  }

  Pipeline pipeline() {
    return new Pipeline(worker, from, to).patience(Duration.ofMinutes(30));
  }

  /** A pipeline with Rowtide's defaults, which captures by Log, Query or Trigger. */
  Pipeline pipeline(String method) {
    Pipeline pipeline = pipeline();
    pipeline
        .sourceConnector()
        .set("connector.class", "io.rowtide.source." + method + "SourceConnector")
        .unset("heartbeat.interval.ms")
        .set("tombstones.on.delete", false);
    return pipeline;
  }

  @Override
  public void close() {
    workspace.close();
  }
}
