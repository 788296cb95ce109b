package io.rowtide.tests.benchmark;

import static org.awaitility.Awaitility.await;

import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Session;
import java.time.Duration;
import java.util.List;

/**
 * Finds the moment at which a mirror catches up, without taking CPU time from the run. It looks up
 * the last row by its key; only once that is there does it count, to be sure that none is still on
 * its way.
 */
final class FinishLine {
  private static final String TALLY =
      "SELECT count(*), count(CASE WHEN status = 'shipped' THEN 1 END) FROM orders";
  private static final Duration LOOKUP_INTERVAL = Duration.ofMillis(25);
  private static final Duration STATUS_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LIMIT = Duration.ofHours(1);

  private final Pipeline pipeline;
  private final long lastId;
  private final List<List<String>> tally;
  private long lookups;
  private boolean created;

  /** The source must have had its last write. */
  FinishLine(Pipeline pipeline, long lastId) {
    this.pipeline = pipeline;
    this.lastId = lastId;
    tally = pipeline.source().rows(TALLY);
  }

  /** The time from calling {@code start} until the mirror has caught up. */
  Duration timeFrom(Runnable start) {
    try (Session mirror = pipeline.target().open()) {
      long began = System.nanoTime();
      start.run();
      while (true) {
        await()
            .pollInSameThread()
            .pollInterval(LOOKUP_INTERVAL)
            .atMost(LIMIT.minusNanos(System.nanoTime() - began))
            .until(() -> holdsLastRow(mirror));
        Duration elapsed = Duration.ofNanos(System.nanoTime() - began);
        if (mirror.rows(TALLY).equals(tally)) {
          return elapsed;
        }
      }
    }
  }

  private boolean holdsLastRow(Session mirror) {
    if (++lookups % STATUS_INTERVAL.dividedBy(LOOKUP_INTERVAL) == 0) {
      pipeline.requireNoFailure();
    }
    created = created || mirror.value("SELECT to_regclass('orders')") != null;
    return created && mirror.value("SELECT 1 FROM orders WHERE order_id = ?", lastId) != null;
  }
}
