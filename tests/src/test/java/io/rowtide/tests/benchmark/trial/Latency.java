package io.rowtide.tests.benchmark.trial;

import io.rowtide.tests.benchmark.contender.Replication;
import io.rowtide.tests.benchmark.report.Figures;
import io.rowtide.tests.benchmark.workload.Orders;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The time from a commit in the source to the commit that shows its rows in the mirror. Nothing
 * polls: the target keeps its commit times, which are read afterwards.
 */
final class Latency {
  private static final Duration PERIOD = Duration.ofMillis(10);
  private static final int ROWS_PER_TRANSACTION = 10;
  private static final String ARRIVAL_MICROS =
      """
      SELECT (extract(epoch FROM max(arrival)) * 1000000)::bigint
      FROM (SELECT %s AS arrival, (order_id - ?) / ? AS batch FROM orders WHERE order_id >= ?) written
      GROUP BY batch ORDER BY batch
      """;

  private final Replication replication;
  private final Orders orders;
  private final String arrival;
  private final long firstId;
  private final List<Instant> sent = new ArrayList<>();

  Latency(Replication replication, Orders orders) {
    this.replication = replication;
    this.orders = orders;
    arrival = replication.trackArrivals();
    firstId = orders.lastId("orders") + 1;
  }

  /** Keeps to a fixed schedule, so that a slow moment does not lighten the load. */
  void writeSteadily(Duration length) {
    long start = System.nanoTime();
    for (long i = 0; i < length.dividedBy(PERIOD); i++) {
      LockSupport.parkNanos(start + i * PERIOD.toNanos() - System.nanoTime());
      sent.add(orders.insert(ROWS_PER_TRANSACTION));
    }
  }

  /** Each transaction's delay in milliseconds, once the mirror has caught up. */
  Figures delays() {
    List<String> arrived =
        replication
            .target()
            .column(ARRIVAL_MICROS.formatted(arrival), firstId, ROWS_PER_TRANSACTION, firstId);
    Figures delays = new Figures();
    for (int i = 0; i < sent.size(); i++) {
      Instant at = Instant.EPOCH.plus(Long.parseLong(arrived.get(i)), ChronoUnit.MICROS);
      delays.add(Duration.between(sent.get(i), at).toNanos() / 1e6);
    }
    return delays;
  }
}
