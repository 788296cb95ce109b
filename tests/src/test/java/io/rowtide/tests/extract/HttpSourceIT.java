package io.rowtide.tests.extract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.StripeMock;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example for Stripe in a stock worker, against a mock whose data is the source database's. */
class HttpSourceIT {
  private static final String SECOND_PAGE = "starting_after";

  @AutoClose private Pipeline pipeline;
  @AutoClose private StripeMock stripe;

  private void prepare(ConnectWorker worker) throws IOException {
    pipeline = new Pipeline(worker);
    stripe = new StripeMock(pipeline.source());
    for (String table : List.of("customers", "products", "subscriptions", "invoices")) {
      pipeline
          .source()
          .execute(
              "CREATE TABLE %s (id text PRIMARY KEY, updated bigint, email text, delinquent boolean, metadata jsonb)"
                  .formatted(table));
    }
    pipeline
        .source()
        .execute(
            "INSERT INTO customers SELECT 'cus_' || n, n, nullif(n % 3, 0) || '@example.com', n % 2 = 0, json_build_object('n', n) FROM generate_series(1000, 1249) n");
    pipeline.source().connectionConfig().keySet().forEach(pipeline.sourceConnector()::unset);
    new ObjectMapper()
        .readTree(Installation.home().resolve("config-examples/stripe-source.json").toFile())
        .path("config")
        .forEachEntry((key, value) -> pipeline.sourceConnector().set(key, value.asText()));
    pipeline
        .sourceConnector()
        .set("topic.prefix", pipeline.prefix())
        .set("connection.url", stripe.url())
        .set("connection.token", stripe.key())
        .set("poll.interval.ms", 500);
  }

  private void awaitEqual() {
    String rows =
        "SELECT id, updated, email, delinquent, metadata::jsonb FROM customers ORDER BY id";
    pipeline.awaitAsserted(
        () -> assertThat(pipeline.target().rows(rows)).isEqualTo(pipeline.source().rows(rows)));
  }

  @Test
  void updatesAndDeletionsArriveThroughEveryFailure() throws IOException {
    prepare(Servers.worker());
    AtomicInteger pages = new AtomicInteger();
    stripe.status(
        request -> request.contains(SECOND_PAGE) && pages.incrementAndGet() == 1 ? 429 : 200);
    pipeline.start();
    awaitEqual();
    pipeline.awaitAsserted(
        () -> assertThat(pipeline.target().number("SELECT count(*) FROM invoices")).isZero());
    long loaded = pipeline.target().number("SELECT max(_seq) FROM customers");

    // No row goes for being on a page that could not be had.
    AtomicInteger failures = new AtomicInteger();
    stripe.status(
        request -> request.contains(SECOND_PAGE) && failures.incrementAndGet() > 0 ? 500 : 200);
    pipeline.await("failures in mid-listing", () -> failures.get() >= 3);
    assertThat(pipeline.target().number("SELECT count(*) FROM customers")).isEqualTo(250);
    stripe.status(request -> 200);
    pipeline
        .source()
        .execute(
            "UPDATE customers SET email = 'new' WHERE id = 'cus_1001'",
            "DELETE FROM customers WHERE id = 'cus_1002'",
            "INSERT INTO invoices VALUES ('in_1', 1)");
    awaitEqual();
    assertThat(pipeline.target().column("SELECT id FROM customers WHERE _seq > ?", loaded))
        .containsExactly("cus_1001");
    pipeline.awaitAsserted(
        () ->
            assertThat(pipeline.target().column("SELECT updated FROM invoices"))
                .containsExactly("1"));

    pipeline.sourceConnector().expectHeldTables();
    stripe.rollKey();
    assertThat(pipeline.sourceConnector().awaitHeldTables())
        .contains("status 401", "credentials")
        .doesNotContain("sk_test");
    assertThat(pipeline.target().number("SELECT count(*) FROM customers")).isEqualTo(249);
    pipeline.source().execute("DELETE FROM customers WHERE updated > 1200");
    pipeline.sourceConnector().patch("connection.token", stripe.key());
    awaitEqual();
    assertThat(pipeline.verify(Duration.ofSeconds(5)))
        .hasSize(4)
        .allMatch(VerificationResult::isEqual);
  }

  @Test
  void incrementalModeAsksForChangesAndComparesForDeletes() throws IOException {
    prepare(Servers.worker());
    pipeline
        .sourceConnector()
        .set(
            Map.of(
                "mode",
                "incremental",
                "cursor.column",
                "updated",
                "cursor.parameter",
                "updated[gte]",
                "poll.interval.ms",
                "100"));
    pipeline.start();
    awaitEqual();
    pipeline
        .source()
        .execute("UPDATE customers SET email = 'new', updated = 2000 WHERE id = 'cus_1001'");
    awaitEqual();
    pipeline.await(
        "a poll from the new cursor",
        () -> stripe.requests().contains("/v1/customers?limit=100&updated[gte]=2000"));
    assertThat(stripe.requests()).filteredOn(request -> request.contains(SECOND_PAGE)).hasSize(2);

    pipeline.source().execute("DELETE FROM customers WHERE id = 'cus_1002'");
    pipeline.sourceConnector().patch("compare.interval.ms", "500");
    awaitEqual();
  }

  @Test
  @Tag("long")
  void aKillInMidListingLosesNothing() throws IOException {
    try (ConnectWorker worker = Servers.privateWorker()) {
      prepare(worker);
      pipeline.patience(Duration.ofMinutes(2)).start();
      for (int round = 0; round < 3; round++) {
        awaitEqual();
        AtomicBoolean killed = new AtomicBoolean();
        pipeline
            .source()
            .execute(
                "UPDATE customers SET email = random() WHERE random() < 0.5",
                "DELETE FROM customers WHERE random() < 0.1");
        stripe.status(
            request -> {
              if (request.contains(SECOND_PAGE) && !killed.get()) {
                worker.kill();
                killed.set(true);
              }
              return 200;
            });
        Wait.until("the kill", killed::get);
        pipeline.source().execute("DELETE FROM customers WHERE random() < 0.1");
        worker.start();
      }
      awaitEqual();
      pipeline.close();
      pipeline = null;
    }
  }
}
