package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.connect.sink.SinkTaskContext;

/**
 * Shows in Connect's status the faults that a connector instance on another worker cannot learn of:
 * an outage, a statement that does not end, and what the ledger could not record. It has a thread
 * of its own, since the task's may be the one that is stuck.
 */
public final class FaultRelay implements AutoCloseable {
  /**
   * Each raising is a write to Kafka. It is repeated, since a restart of the instance undoes it.
   */
  private static final Duration BETWEEN_RAISINGS = Duration.ofSeconds(10);

  private final Settings settings;
  private final Consumer<List<Fault>> raise;
  private final ScheduledExecutorService thread;
  private List<ConfirmedFault> seen = List.of();
  private long nextAtNanos = System.nanoTime();

  FaultRelay(Settings settings, Consumer<List<Fault>> raise) {
    this.settings = settings;
    this.raise = raise;
    thread = Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("faults"));
  }

  /** On a worker that does not let it, it does nothing, and {@link HeldTables} fails the task. */
  public static FaultRelay start(Settings settings, SinkTaskContext context) {
    Optional<WorkerStatus> status = WorkerStatus.of(context);
    String connector = settings.connectSetting("name");
    FaultRelay relay =
        new FaultRelay(settings, faults -> status.orElseThrow().raise(connector, faults));
    if (status.isPresent()) {
      long ms = SinkFaults.INTERVAL.toMillis();
      var unused = relay.thread.scheduleWithFixedDelay(relay::look, ms, ms, TimeUnit.MILLISECONDS);
    }
    return relay;
  }

  /** Only a fault that has just been confirmed is raised, since an older one may be cured. */
  void look() {
    List<ConfirmedFault> present =
        TaskFaults.of(settings).stream().flatMap(TaskFaults::relay).toList();
    if (!seen.containsAll(present)
        && !TaskFaults.isWatched(settings.connectSetting("name"))
        && System.nanoTime() - nextAtNanos >= 0) {
      raise.accept(present.stream().map(ConfirmedFault::fault).distinct().toList());
      nextAtNanos = System.nanoTime() + BETWEEN_RAISINGS.toNanos();
    }
    seen = present;
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
