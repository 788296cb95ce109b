package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** An exit code of 0 means current, or equal, and nothing less. */
class ExitCodesIT extends FileCase {
  private static final String ORDERS =
      "CREATE TABLE orders (id int PRIMARY KEY, n int); INSERT INTO orders VALUES (1, 1), (2, 2)";

  @Test
  void statusAndVerifySayWhyAMirrorIsNotCurrent() throws IOException {
    source.execute(ORDERS);
    write("streams: {public.*: {mode: change-capture}}");
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "Every table is current to within 5 minutes");

    source.execute("ALTER DATABASE %s ALLOW_CONNECTIONS false".formatted(target.name()));
    assertThat(rowtide(1, "status")).contains("public.orders: Its ledger cannot be read");
    source.execute("ALTER DATABASE %s ALLOW_CONNECTIONS true".formatted(target.name()));

    try (Session reader = target.open()) {
      reader.execute("BEGIN", "LOCK orders");
      source.execute("UPDATE orders SET n = 3 WHERE id = 1");
      Wait.atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(rowtide(1, "status", "--max-age=1s"))
                      .contains("behind", "Its sink has not applied"));
    }
    databases.awaitMirrored("orders");

    rowtide(0, "pause");
    assertThat(rowtide(1, "status")).contains("public.orders: It is paused");
    assertThat(rowtide(0, "verify", "--wait=0")).contains("equal, 2 rows", "It is paused");
    source.execute("DELETE FROM orders WHERE id = 1");
    assertThat(rowtide(3, "verify", "--wait=0", "--repair"))
        .contains("not caught up", "It is paused")
        .doesNotContain("DIFFERS", "equal", "Repairing");

    source.execute("ALTER TABLE orders DROP COLUMN n; INSERT INTO orders VALUES (3)");
    rowtide(0, "resume");
    awaitStatus(1, "blocked");
    assertThat(rowtide(3, "verify", "--wait=0"))
        .contains("It is blocked")
        .doesNotContain("DIFFERS");

    databases.worker().client().delete(databases.prefix() + "_log-sink");
    awaitStatus(1, "The cluster lacks the connector");
  }

  @Test
  void rowsThatAMirrorKeepsAreNotCalledEqual() throws IOException {
    source.execute(ORDERS, "CREATE TABLE keyless AS SELECT * FROM orders");
    write(
        """
        streams:
          public.orders:
            {mode: incremental, update_key: n, schedule: 1s, target_options: {delete_missing: none}}
          public.keyless:
            {mode: incremental, update_key: n, schedule: 1s, source_options: {keyless: append}}
        """);
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "current");
    rowtide(0, "verify", "--wait=0");

    source.execute(
        "DELETE FROM orders WHERE id = 1",
        "DELETE FROM keyless WHERE id = 1; UPDATE keyless SET n = 3");
    databases.await("the changed row", () -> target.rows("SELECT 1 FROM keyless").size() == 3);
    assertThat(rowtide(3, "verify", "--wait=0"))
        .contains(
            "and 1 extra that its settings keep", "id=1", "and 2 extra that its settings keep")
        .doesNotContain("Every mirror equals");
  }
}
