package io.rowtide.tests.benchmark;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Session;
import java.time.Instant;

/**
 * Writes the source table. Every transaction ends by inserting a new highest id, so a mirror that
 * holds {@link #lastId} has reached the last change.
 */
final class Orders implements AutoCloseable {
  static final int CHANGES_PER_TRANSACTION = 100;

  private static final int INSERTS = 50;
  private static final int UPDATES = 40;
  private static final int DELETES = 10;

  private final Source source;
  private final Session session;
  private long lastId;

  Orders(Source source, Database database) {
    this.source = source;
    session = database.open();
    session.execute(source.createOrders());
  }

  long lastId() {
    return lastId;
  }

  /** Inserts in one transaction, and returns the time at which its commit was sent. */
  Instant insert(int rows) {
    session.execute("BEGIN");
    append(rows);
    Instant committing = Instant.now();
    session.execute("COMMIT");
    return committing;
  }

  /** Touches no key twice, so that no sink gains by collapsing a batch. */
  void change(int changes) {
    for (long transaction = 0; transaction < changes / CHANGES_PER_TRANSACTION; transaction++) {
      long start = transaction * (UPDATES + DELETES);
      session.execute("BEGIN");
      session.update(
          "UPDATE orders SET status = 'shipped', amount = amount + 1,"
              + " updated_at = CURRENT_TIMESTAMP(6) WHERE order_id > ? AND order_id <= ?",
          start,
          start + UPDATES);
      session.update(
          "DELETE FROM orders WHERE order_id > ? AND order_id <= ?",
          start + UPDATES,
          start + UPDATES + DELETES);
      append(INSERTS);
      session.execute("COMMIT");
    }
  }

  @Override
  public void close() {
    session.close();
  }

  private void append(int rows) {
    session.update(source.insertOrders(), lastId + 1, lastId + rows);
    lastId += rows;
  }
}
