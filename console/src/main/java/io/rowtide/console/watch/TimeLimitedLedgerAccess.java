package io.rowtide.console.watch;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerSummary;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Reads each ledger on a thread of its own, so that a database which is silent holds up no other.
 */
final class TimeLimitedLedgerAccess implements LedgerAccess, AutoCloseable {
  private record Reading(Future<List<LedgerSummary>> entries, long beganNanos) {}

  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  /** Looking into a file keeps its sink, and its users, out of it. */
  private static final Duration FILE_INTERVAL = Duration.ofSeconds(15);

  private final LedgerAccess direct;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Reading> kept = new HashMap<>();

  TimeLimitedLedgerAccess(LedgerAccess direct) {
    this.direct = direct;
  }

  @Override
  public List<LedgerSummary> read(ConnectorConfig sink, List<TableId> tables) {
    Reading last = kept.remove(sink.name());
    Reading reading =
        last != null
            ? last
            : new Reading(threads.submit(() -> direct.read(sink, tables)), System.nanoTime());
    long age = System.nanoTime() - reading.beganNanos();
    if (sink.file().isPresent() && age < FILE_INTERVAL.toNanos()) {
      kept.put(sink.name(), reading);
    }
    try {
      return reading.entries().get(Math.max(0, TIMEOUT.toNanos() - age), TimeUnit.NANOSECONDS);
    } catch (TimeoutException silent) {
      kept.put(sink.name(), reading);
      throw new UserException("The target does not answer. Check that the console can reach it.");
    } catch (ExecutionException failed) {
      throw new UserException(UserException.describe(Objects.requireNonNull(failed.getCause())));
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new UserException("The console is stopping.");
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
