package io.rowtide.tests.benchmark.contender;

import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Database;
import java.time.Duration;
import java.util.OptionalLong;

/** A contender at work between two fresh databases. Closing it drops them. */
public interface Replication extends AutoCloseable {
  Database source();

  Database target();

  /** Does what is not timed, once the source has its rows. */
  void prepare(Orders orders);

  void start();

  /** Stops reading the source, so that a backlog can build up. */
  void stop();

  void resume();

  void requireNoFailure();

  /** How often to look for the last row. Looking into a file keeps the sink out of it. */
  default Duration pollInterval() {
    return Duration.ofMillis(target().engine().isExclusive() ? 250 : 25);
  }

  /** The size of the tables' topics on the broker's disk; empty if it has none. */
  default OptionalLong kafkaBytes() {
    return OptionalLong.empty();
  }

  /** Returns SQL for the time at which a row that is yet to be written reached the mirror. */
  String trackArrivals();

  @Override
  void close();
}
