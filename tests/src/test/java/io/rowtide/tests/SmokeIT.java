package io.rowtide.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.TopicRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SmokeIT {
  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final Database source = pipeline.source();

  @Test
  void mirrorsASnapshotAndThenChanges() {
    source.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, status text)",
        "INSERT INTO orders VALUES (1, 'new'), (2, 'new')");
    pipeline.start().awaitMirrored("orders");

    source.execute(
        "INSERT INTO orders VALUES (3, NULL)",
        "UPDATE orders SET status = 'paid' WHERE id = 1",
        "DELETE FROM orders WHERE id = 2");
    pipeline.awaitMirrored("orders");

    assertThat(pipeline.target().column("SELECT _op FROM orders ORDER BY id"))
        .containsExactly("U", "I");
    assertThat(pipeline.records("orders"))
        .map(TopicRecord::op)
        .containsSubsequence("r", "r", "c", "u", "d");
  }
}
