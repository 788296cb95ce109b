package io.rowtide.tests.benchmark;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** One product on fresh servers: a warm-up pipeline, then the measured one. */
record Trial(Product product, Source source, Target target, boolean jfr) {
  Result run(Workload workload) {
    Path logs = Installation.home().resolve("tests/target/benchmark").resolve(product.name());
    System.out.printf("%s (logs in %s)%n", product.name(), logs);
    try (Workspace workspace = new Workspace(logs)) {
      Engine from = source.start(workspace);
      Engine to = target.start(workspace);
      ConnectWorker worker = startKafka(workspace);

      System.out.println("  warming up");
      measure(new Pipeline(worker, from, to), Workload.WARM_UP, Recorder.NONE);
      System.out.println("  measuring");
      Recorder recorder = jfr ? new Recorder.Flight(worker) : Recorder.NONE;
      return measure(new Pipeline(worker, from, to), workload, recorder);
    }
  }

  private ConnectWorker startKafka(Workspace workspace) {
    KafkaBroker broker = new KafkaBroker(workspace, "broker", new KafkaOptions());
    broker.start();
    KafkaOptions options =
        new KafkaOptions()
            .heap("2g")
            .jvm("-Xms2g", "-XX:+UseParallelGC")
            .set("producer.batch.size", 524288)
            .set("producer.linger.ms", 5)
            .set("producer.compression.type", "lz4")
            .set("consumer.max.poll.records", 10000)
            .set("consumer.max.partition.fetch.bytes", 8388608)
            .set("consumer.metadata.max.age.ms", 500);
    if (jfr) {
      options.jvm("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");
    }
    ConnectWorker worker =
        new ConnectWorker(workspace, "worker", broker, product.configureWorker(options));
    worker.start();
    return worker;
  }

  private Result measure(Pipeline pipeline, Workload workload, Recorder recorder) {
    try (pipeline;
        Orders orders = new Orders(source, pipeline.source())) {
      product.configure(pipeline, source);

      orders.insert(workload.rows());
      Duration snapshot = catchUp("snapshot", pipeline, orders, recorder, pipeline::start);

      pipeline.sourceConnector().stop();
      orders.change(workload.rows());
      Duration backlog =
          catchUp("backlog", pipeline, orders, recorder, pipeline.sourceConnector()::resume);

      Optional<Latency> latency = Optional.empty();
      if (target.showsLatency()) {
        Duration length = workload.latencyRun();
        latency =
            Optional.of(
                recorder.record("latency", () -> Latency.measure(pipeline, orders, length)));
      }
      return new Result(product.name(), snapshot, backlog, latency);
    }
  }

  /** A time counts only if the mirror then equals the source. */
  private Duration catchUp(
      String phase, Pipeline pipeline, Orders orders, Recorder recorder, Runnable start) {
    source.settle(pipeline.source());
    FinishLine finish = new FinishLine(pipeline, orders.lastId());
    Duration time = recorder.record(phase, () -> finish.timeFrom(start));
    pipeline
        .differences(Table.named("orders"))
        .ifPresent(
            differences -> {
              throw new IllegalStateException("After the " + phase + ", " + differences);
            });
    System.out.printf("    %s: %.1f s, and the mirror is equal%n", phase, time.toMillis() / 1e3);
    target.settle(pipeline.target());
    return time;
  }
}
