package io.rowtide.core.fault;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.kafka.connect.connector.ConnectorContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs in a connector instance, and shows in Connect's status the faults that its tasks have
 * recorded. Connect then calls the connector failed and stops the instance, but leaves its tasks
 * running. It keeps that first trace until the connector is restarted.
 */
public final class FaultReporter implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(FaultReporter.class);

  private final ScheduledExecutorService executor;

  /** Asks for the recorded faults at each interval, on a thread of its own. */
  public FaultReporter(
      String connector, ConnectorContext context, Duration interval, Callable<List<Fault>> faults) {
    executor =
        Executors.newSingleThreadScheduledExecutor(
            work -> {
              Thread thread = new Thread(work, "rowtide-faults-" + connector);
              thread.setDaemon(true);
              return thread;
            });
    long ms = interval.toMillis();
    var unused =
        executor.scheduleWithFixedDelay(() -> report(context, faults), ms, ms, MILLISECONDS);
  }

  private void report(ConnectorContext context, Callable<List<Fault>> faults) {
    try {
      List<Fault> found = faults.call();
      if (!found.isEmpty() && !executor.isShutdown()) {
        executor.shutdown();
        context.raiseError(new TablesHeldException(found));
      }
    } catch (Exception failure) {
      if (!executor.isShutdown()) {
        log.warn("Cannot look for held tables, and will try again: {}", failure.getMessage());
      }
    }
  }

  /** Does not wait. Connect calls this on the reporter's own thread, which must then go on. */
  @Override
  public void close() {
    if (!executor.isShutdown()) {
      executor.shutdownNow();
    }
  }
}
