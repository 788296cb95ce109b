package io.rowtide.tests.benchmark;

import static org.awaitility.Awaitility.await;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.SqlFailure;
import java.time.Duration;
import java.util.List;

/**
 * Finds the moment at which a mirror catches up, without taking CPU time from the run. It looks up
 * the last row by its key; only once that is there does it count, to be sure that none is still on
 * its way.
 */
final class FinishLine {
  private static final String TALLY =
      "SELECT count(*), count(CASE WHEN status = 'shipped' THEN 1 END), sum(amount) FROM ";
  private static final Duration LOOKUP_INTERVAL = Duration.ofMillis(25);

  /** Looking into a file keeps the sink out of it. */
  private static final Duration FILE_INTERVAL = Duration.ofMillis(500);

  private static final Duration STATUS_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LIMIT = Duration.ofHours(1);

  private final Pipeline pipeline;
  private final Database mirror;
  private final long lastId;
  private final String current;
  private final List<List<String>> tally;
  private long lastStatus = System.nanoTime();

  /** The source must have had its last write. */
  FinishLine(Pipeline pipeline, long lastId) {
    this(pipeline, lastId, "orders");
  }

  /** {@code current} is what follows FROM to select the mirror's current rows. */
  FinishLine(Pipeline pipeline, long lastId, String current) {
    this.current = current;
    this.pipeline = pipeline;
    mirror = pipeline.target();
    this.lastId = lastId;
    tally = pipeline.source().rows(TALLY + "orders");
  }

  /** The time from calling {@code start} until the mirror has caught up. */
  Duration timeFrom(Runnable start) {
    long began = System.nanoTime();
    start.run();
    while (true) {
      await()
          .pollInSameThread()
          .pollInterval(mirror.engine().isExclusive() ? FILE_INTERVAL : LOOKUP_INTERVAL)
          .atMost(LIMIT.minusNanos(System.nanoTime() - began))
          .until(this::holdsLastRow);
      Duration elapsed = Duration.ofNanos(System.nanoTime() - began);
      if (mirror.rows(TALLY + current).equals(tally)) {
        return elapsed;
      }
    }
  }

  private boolean holdsLastRow() {
    if (System.nanoTime() - lastStatus > STATUS_INTERVAL.toNanos()) {
      pipeline.requireNoFailure();
      lastStatus = System.nanoTime();
    }
    try {
      return mirror.value("SELECT 1 FROM orders WHERE order_id = ?", lastId) != null;
    } catch (SqlFailure notCreatedYet) {
      return false;
    }
  }
}
