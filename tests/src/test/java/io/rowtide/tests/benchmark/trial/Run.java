package io.rowtide.tests.benchmark.trial;

import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.report.Measure;
import io.rowtide.tests.benchmark.stack.Stack;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.fixture.Comparison;
import io.rowtide.tests.fixture.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** One pair of databases, taken through the phases. A phase ends when counts and sums agree. */
public record Run(
    Stack stack,
    Optional<Worker> worker,
    Replication replication,
    Orders orders,
    int rows,
    boolean timed,
    Optional<Path> profiles)
    implements AutoCloseable {
  private static final Duration LONGEST_REST = Duration.ofSeconds(5);

  /** There is a snapshot whether or not it is among the phases to report. */
  public void measure(
      List<Phase> phases, Duration latencyRun, BiConsumer<Phase, Map<Measure, Double>> report) {
    Map<Measure, Double> snapshot = snapshot();
    if (phases.contains(Phase.SNAPSHOT)) {
      report.accept(Phase.SNAPSHOT, snapshot);
    }
    if (phases.contains(Phase.BACKLOG)) {
      report.accept(Phase.BACKLOG, backlog(() -> orders.change(rows)));
    }
    if (phases.contains(Phase.LATENCY)) {
      report.accept(Phase.LATENCY, latency(latencyRun));
    }
  }

  public Map<Measure, Double> snapshot() {
    orders.fill(rows);
    replication.prepare(orders);
    return catchUp(Phase.SNAPSHOT, replication::start);
  }

  public Map<Measure, Double> backlog(Runnable writes) {
    replication.stop();
    stack.target().settle(replication.target(), orders.tables());
    writes.run();
    return catchUp(Phase.BACKLOG, replication::resume);
  }

  /** Compares every value. */
  public void requireEqual() {
    for (String table : orders.tables()) {
      Comparison.differences(replication.source(), replication.target(), Table.named(table))
          .ifPresent(
              differences -> {
                throw new IllegalStateException(differences);
              });
    }
  }

  @Override
  public void close() {
    orders.close();
    replication.close();
  }

  private Map<Measure, Double> latency(Duration length) {
    stack.target().settle(replication.target(), orders.tables());
    Latency latency = new Latency(replication, orders);
    Map<Measure, Double> measured =
        metered(
            Phase.LATENCY,
            meter -> {
              latency.writeSteadily(length);
              Map<Measure, Double> read = meter.read();
              // Counting the source at once would delay the last rows.
              LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
              return new FinishLine(replication, orders).cross(() -> read);
            });
    Figures delays = latency.delays();
    measured.put(Measure.P50_MS, delays.median());
    measured.put(Measure.P99_MS, delays.percentile(99));
    return measured;
  }

  private Map<Measure, Double> catchUp(Phase phase, Runnable start) {
    stack.source().settle(replication.source(), orders.tables());
    FinishLine finish = new FinishLine(replication, orders);
    OptionalLong stored = replication.kafkaBytes();
    Map<Measure, Double> measured =
        metered(
            phase,
            meter -> {
              start.run();
              return finish.cross(meter::read);
            });
    stored.ifPresent(
        before ->
            measured.put(
                Measure.KAFKA_BYTES,
                (replication.kafkaBytes().orElseThrow() - before) / (double) rows));
    return measured;
  }

  private Map<Measure, Double> metered(Phase phase, Function<Meter, Map<Measure, Double>> work) {
    Optional<Profiler> profiler = profiles.map(folder -> new Profiler(folder, worker, replication));
    if (timed) {
      Rest.await(stack, worker, LONGEST_REST);
    }
    Map<Measure, Double> measured = work.apply(new Meter(stack, worker));
    profiler.ifPresent(recording -> recording.save(phase));
    return measured;
  }
}
