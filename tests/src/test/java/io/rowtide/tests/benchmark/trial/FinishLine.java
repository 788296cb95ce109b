package io.rowtide.tests.benchmark.trial;

import static org.awaitility.Awaitility.await;

import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.SqlFailure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Finds the moment at which a mirror catches up, without taking CPU time from the run. It looks up
 * each table's last row by its key; only once those are there does it count, to be sure that none
 * is still on its way.
 */
public final class FinishLine {

  private static final Duration STATUS_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LIMIT = Duration.ofMinutes(30);

  private final Replication replication;
  private final Database mirror;
  private final Orders orders;
  private final UnaryOperator<String> current;
  private final Deque<String> behind;
  private final Map<String, List<List<String>>> tallies = new HashMap<>();
  private long lastStatus = System.nanoTime();

  /** The source must have had its last write. */
  public FinishLine(Replication replication, Orders orders) {
    this(replication, orders, UnaryOperator.identity());
  }

  /** {@code current} gives what follows FROM to select the current rows of a table's mirror. */
  public FinishLine(Replication replication, Orders orders, UnaryOperator<String> current) {
    this.replication = replication;
    this.orders = orders;
    this.current = current;
    mirror = replication.target();
    behind = new ArrayDeque<>(orders.tables());
    behind.forEach(table -> tallies.put(table, Orders.tally(replication.source(), table)));
  }

  /** The time from calling {@code start} until the mirror has caught up. */
  public Duration timeFrom(Runnable start) {
    long began = System.nanoTime();
    start.run();
    return Duration.ofNanos(cross(System::nanoTime) - began);
  }

  /** Waits, and returns what {@code reading} gave at the moment when the mirror had caught up. */
  <T> T cross(Supplier<T> reading) {
    long began = System.nanoTime();
    Duration interval = replication.pollInterval();
    while (true) {
      await()
          .pollInSameThread()
          .pollInterval(interval)
          .atMost(LIMIT.minusNanos(System.nanoTime() - began))
          .until(this::holdsLastRows);
      T read = reading.get();
      long counting = System.nanoTime();
      tallies
          .entrySet()
          .removeIf(
              tally ->
                  Orders.tally(mirror, current.apply(tally.getKey())).equals(tally.getValue()));
      if (tallies.isEmpty()) {
        return read;
      }
      // Counting without a break would take a core from the contender.
      interval = replication.pollInterval().plusNanos(2 * (System.nanoTime() - counting));
      System.out.println("    (the last row came before others, so the harness counts again)");
    }
  }

  private boolean holdsLastRows() {
    if (System.nanoTime() - lastStatus > STATUS_INTERVAL.toNanos()) {
      replication.requireNoFailure();
      lastStatus = System.nanoTime();
    }
    while (!behind.isEmpty() && holdsLastRow(behind.peek())) {
      behind.remove();
    }
    return behind.isEmpty();
  }

  private boolean holdsLastRow(String table) {
    try {
      return mirror.value("SELECT 1 FROM " + table + " WHERE order_id = ?", orders.lastId(table))
          != null;
    } catch (SqlFailure notCreatedYet) {
      return false;
    }
  }
}
