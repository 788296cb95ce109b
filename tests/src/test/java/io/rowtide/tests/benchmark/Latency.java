package io.rowtide.tests.benchmark;

import io.rowtide.tests.fixture.Pipeline;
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
record Latency(Duration p50, Duration p99) {
  private static final Duration PERIOD = Duration.ofMillis(10);
  private static final int ROWS_PER_TRANSACTION = 10;
  private static final String COMMIT_MICROS =
      """
      SELECT (extract(epoch FROM max(pg_xact_commit_timestamp(xmin))) * 1000000)::bigint
      FROM (SELECT xmin, (order_id - ?) / ? AS batch FROM orders WHERE order_id >= ?) written
      GROUP BY batch ORDER BY batch
      """;

  static Latency measure(Pipeline pipeline, Orders orders, Duration length) {
    long firstId = orders.lastId() + 1;
    List<Instant> sent = writeSteadily(orders, length);
    pipeline.await(
        "the last row",
        () -> pipeline.target().number("SELECT max(order_id) FROM orders") == orders.lastId());
    pipeline.awaitMirrored("orders");

    List<String> arrived =
        pipeline.target().column(COMMIT_MICROS, firstId, ROWS_PER_TRANSACTION, firstId);
    List<Duration> delays = new ArrayList<>();
    for (int i = 0; i < sent.size(); i++) {
      Instant arrival = Instant.EPOCH.plus(Long.parseLong(arrived.get(i)), ChronoUnit.MICROS);
      delays.add(Duration.between(sent.get(i), arrival));
    }
    delays.sort(null);
    return new Latency(delays.get(delays.size() / 2), delays.get(delays.size() * 99 / 100));
  }

  /** Keeps to a fixed schedule, so that a slow moment does not lighten the load. */
  private static List<Instant> writeSteadily(Orders orders, Duration length) {
    List<Instant> commits = new ArrayList<>();
    long start = System.nanoTime();
    for (long i = 0; i < length.dividedBy(PERIOD); i++) {
      LockSupport.parkNanos(start + i * PERIOD.toNanos() - System.nanoTime());
      commits.add(orders.insert(ROWS_PER_TRANSACTION));
    }
    return commits;
  }
}
