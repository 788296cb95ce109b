package io.rowtide.tests.benchmark.contender;

import io.rowtide.tests.benchmark.workload.Orders;
import io.rowtide.tests.fixture.Database;

/** A contender at work between two fresh databases. Closing it drops them. */
public interface Replication extends AutoCloseable {
  Database source();

  Database target();

  /** Does what is not timed, once the source has its tables. */
  void prepare(Orders orders);

  void start();

  /** Stops reading the source, so that a backlog can build up. */
  void stop();

  void resume();

  void requireNoFailure();

  /** Returns SQL for the time at which a row that is yet to be written reached the mirror. */
  String trackArrivals();

  @Override
  void close();
}
