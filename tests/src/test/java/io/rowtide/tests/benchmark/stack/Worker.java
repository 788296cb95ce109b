package io.rowtide.tests.benchmark.stack;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A fresh worker, in a cluster of its own. Its JVM is the same for every contender. */
public record Worker(Stack stack, ConnectWorker server, Path gcLog) implements AutoCloseable {
  public static final String DEFAULT_HEAP = "2g";
  public static final String RECORD_FORMAT = "record.format";

  /** The settings of Kafka's clients that every tuned contender gets. */
  public static final Map<String, String> TUNED_CLIENTS =
      Map.ofEntries(
          Map.entry("producer.batch.size", "524288"),
          Map.entry("producer.linger.ms", "5"),
          Map.entry("producer.compression.type", "lz4"),
          Map.entry("consumer.max.poll.records", "10000"),
          Map.entry("consumer.max.partition.fetch.bytes", "8388608"),
          Map.entry("consumer.metadata.max.age.ms", "500"),
          Map.entry(
              "consumer.partition.assignment.strategy",
              "org.apache.kafka.clients.consumer.RoundRobinAssignor"));

  public static Worker start(
      Stack stack, String name, String heap, Map<String, String> settings, List<String> jvm) {
    return start(stack, name, heap, settings, jvm, UnaryOperator.identity());
  }

  /** The same with more plugins: Rowtide's for lakes, or else Iceberg's own sink. */
  public static Worker forLake(
      Stack stack, String name, String heap, boolean isPeer, List<String> jvm) {
    Path peers = Installation.home().resolve("tests/debezium/target");
    String paths = peers.resolve("plugins") + "," + peers.resolve("lake-plugins");
    // That sink answers its coordinator only when Connect calls it, which an offset flush brings
    // about.
    return isPeer
        ? start(
            stack,
            name,
            heap,
            TUNED_CLIENTS,
            jvm,
            options -> options.set("plugin.path", paths).set("offset.flush.interval.ms", 500))
        : start(stack, name, heap, Map.of(), jvm, KafkaOptions::withLake);
  }

  private static Worker start(
      Stack stack,
      String name,
      String heap,
      Map<String, String> settings,
      List<String> jvm,
      UnaryOperator<KafkaOptions> more) {
    Path gcLog = stack.logs().resolve(name + "-gc.log");
    Path rowtide = stack.workspace().resolve(name).resolve("plugins");
    Path debezium = Installation.home().resolve("tests/debezium/target/plugins");
    KafkaOptions options =
        new KafkaOptions()
            .heap(heap)
            .jvm("-Xms" + heap, "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError")
            .jvm("-Xlog:gc:file=\"" + gcLog + "\"::filecount=0")
            .jvm(jvm.toArray(String[]::new))
            .environment(AllowedFolders.VARIABLE, inbox(stack).toString())
            .set("plugin.path", rowtide + "," + debezium);
    settings.forEach(options::set);
    ConnectWorker server =
        new ConnectWorker(stack.workspace(), name, stack.broker(), more.apply(options));
    server.start();
    return new Worker(stack, server, gcLog);
  }

  /** The folder whose files a worker may read. */
  public static Path inbox(Stack stack) {
    return stack.workspace().resolve("inbox");
  }

  /** Log capture with batch records, the worker's stock converter, and no other setting. */
  public Pipeline pipeline() {
    Pipeline pipeline = new Pipeline(server, stack.from(), stack.to());
    pipeline.sourceConnector().unset("heartbeat.interval.ms").set(RECORD_FORMAT, "batch");
    for (Connector connector : List.of(pipeline.sourceConnector(), pipeline.sinkConnector())) {
      connector.unset("key.converter").unset("value.converter");
    }
    return pipeline.patience(Duration.ofMinutes(30));
  }

  /** The same, capturing by Log, Query or Trigger. */
  public Pipeline pipeline(String method) {
    Pipeline pipeline = pipeline();
    pipeline
        .sourceConnector()
        .set("connector.class", "io.rowtide.source." + method + "SourceConnector");
    return pipeline;
  }

  @Override
  public void close() {
    server.kill();
  }
}
