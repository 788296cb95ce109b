package io.rowtide.source.capture.hold;

import io.rowtide.core.change.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a task's locks for {@link KnownProblems}. It has a thread of its own, and a connection of
 * its own for as long as there is a fault, so that the locks stay while capture connects again.
 */
public final class ProblemLocks implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ProblemLocks.class);
  private static final long LOOK_MS = 500;
  private static final long RENEW_NANOS = Duration.ofSeconds(30).toNanos();

  private final KnownProblems problems;
  private final Supplier<Optional<Set<TableId>>> troubled;
  private final Thread thread;
  private final Set<Long> taken = new HashSet<>();
  private @Nullable Connection connection;
  private volatile boolean closed;

  /** The supplier gives the tables that have faults, or nothing if there is no fault at all. */
  public ProblemLocks(
      String prefix, KnownProblems problems, Supplier<Optional<Set<TableId>>> troubled) {
    this.problems = problems;
    this.troubled = troubled;
    thread = new Thread(this::run, "rowtide-problems-" + prefix);
    thread.setDaemon(true);
    if (problems.hasLocks()) {
      thread.start();
    }
  }

  private void run() {
    Optional<Set<TableId>> answered = Optional.empty();
    long answeredAt = 0;
    try {
      while (!closed) {
        Optional<Set<TableId>> latest = troubled.get();
        if (latest.isEmpty()) {
          disconnect();
        } else if (!latest.equals(answered) || System.nanoTime() - answeredAt > RENEW_NANOS) {
          renew(latest.get());
          answeredAt = System.nanoTime();
        }
        answered = latest;
        Thread.sleep(LOOK_MS);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      disconnect();
    }
  }

  private void renew(Set<TableId> tables) throws InterruptedException {
    try {
      Set<Long> wanted = problems.keys(tables);
      connection = connection != null ? connection : problems.database().connect();
      for (long key : wanted) {
        // The task that this one replaced may have had it.
        if (taken.add(key) || !problems.locks().isTaken(connection, key)) {
          problems.locks().take(connection, key);
        }
      }
      for (long key : Set.copyOf(taken)) {
        if (!wanted.contains(key) && taken.remove(key)) {
          problems.locks().release(connection, key);
        }
      }
    } catch (SQLException failure) {
      giveUp(problems.database().describe(failure));
    } catch (ConnectException failure) {
      giveUp(String.valueOf(failure.getMessage()));
    }
  }

  private void giveUp(String cause) {
    disconnect();
    if (!closed) {
      log.warn("For now, a change of config must also mend what holds any table: {}", cause);
    }
  }

  private void disconnect() {
    Connection open = connection;
    connection = null;
    taken.clear();
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException failure) {
      log.debug("Cannot close a connection: {}", problems.database().describe(failure));
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
