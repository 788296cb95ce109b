package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import java.time.Duration;
import java.util.Optional;

/** One product on fresh servers: a warm-up pipeline, then the measured one. */
record Trial(Product product, Source source, Target target, boolean jfr) {
  Result run(Workload workload) {
    try (Stack stack = Stack.start(product.name(), source, target, this::configureWorker)) {
      System.out.println("  warming up");
      measure(stack.pipeline(), Workload.WARM_UP, Recorder.NONE);
      System.out.println("  measuring");
      return measure(
          stack.pipeline(), workload, jfr ? new Recorder.Flight(stack.worker()) : Recorder.NONE);
    }
  }

  private KafkaOptions configureWorker(KafkaOptions options) {
    if (jfr) {
      options.jvm("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");
    }
    return product.configureWorker(options);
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
