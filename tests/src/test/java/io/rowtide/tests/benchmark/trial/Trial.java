package io.rowtide.tests.benchmark.trial;

import io.rowtide.tests.benchmark.contender.BulkLoad;
import io.rowtide.tests.benchmark.contender.ConnectReplication;
import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.contender.LogicalReplication;
import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.report.Result;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Size;
import io.rowtide.tests.benchmark.workload.Workload;
import io.rowtide.tests.fixture.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** One contender with a fresh worker, if it needs one, on which it makes one run after another. */
public final class Trial implements AutoCloseable {
  private static final AtomicInteger NUMBER = new AtomicInteger();
  private static final double WARM_UP_SHARE = 0.05;
  private static final Duration WARM_UP_LATENCY = Duration.ofSeconds(3);

  private final Stack stack;
  private final Contender contender;
  private final Conditions conditions;
  private final Optional<Worker> worker;

  public Trial(Stack stack, Contender contender, Conditions conditions, String heap) {
    this.stack = stack;
    this.contender = contender;
    this.conditions = conditions;
    String name = "worker-" + NUMBER.incrementAndGet() + "-" + Result.word(contender);
    worker =
        !contender.needsWorker()
            ? Optional.empty()
            : Optional.of(conditions.startWorker(stack, name, contender, heap));
  }

  /** Takes a twentieth of the workload through the same phases, for the JVMs' compilers. */
  public void warmUp(Workload workload, Size size, List<Phase> phases) {
    if (worker.isEmpty()) {
      return;
    }
    try (Run run = open(workload, size.times(WARM_UP_SHARE), false, Optional.empty())) {
      run.measure(phases, WARM_UP_LATENCY, (phase, unused) -> {});
    }
  }

  public Run open(Workload workload, Size size) {
    String name =
        String.join(
            "-",
            DateTimeFormatter.ofPattern("MMdd-HHmmss").format(LocalDateTime.now(ZoneOffset.UTC)),
            stack.logs().getFileName().toString(),
            Result.word(contender));
    return open(
        workload,
        size,
        true,
        Optional.of(Stack.FOLDER.resolve("profiles").resolve(name))
            .filter(unused -> conditions.profile()));
  }

  @Override
  public void close() {
    worker.ifPresent(Worker::close);
  }

  private Run open(Workload workload, Size size, boolean timed, Optional<Path> profiles) {
    Replication replication;
    if (worker.isEmpty()) {
      replication =
          contender == Contender.LOGICAL ? new LogicalReplication(stack) : new BulkLoad(stack);
    } else {
      Pipeline pipeline = worker.get().pipeline();
      contender.configure(pipeline, stack.source(), workload);
      stack.target().useBundledDriver(pipeline);
      conditions.apply(pipeline);
      replication = new ConnectReplication(pipeline);
    }
    Orders orders = new Orders(stack.source(), replication.source(), workload, size.tables());
    return new Run(stack, worker, replication, orders, size.rows(), timed, profiles);
  }
}
