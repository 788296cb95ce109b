package io.rowtide.tests.smt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gateway example runs as written, but for its databases and the place of its secrets. */
class GatewayIT {
  private static final Path EXAMPLE = Installation.home().resolve("config-examples/gateway");
  private static final String SECRETS = "/etc/rowtide/gateway.properties";
  private static final List<String> USERS =
      List.of("connect", "capture", "analytics", "support", "stranger");

  @AutoClose private final Pipeline pipeline = new Pipeline();

  @AutoClose
  private final Database support = new Database(Servers.postgres(), pipeline.prefix() + "_support");

  private final List<Connector> connectors = new ArrayList<>();

  /** The shared worker has no config provider, and its broker asks for no login. */
  @Test
  void twoSinksMaskOneCaptureDifferently() throws IOException {
    runExample(
        pipeline.worker(),
        text ->
            text.replace("shop", pipeline.prefix())
                .replaceAll("\\$\\{file:[^:]*:([^}]*)}", "$1.secret"));
  }

  @Tag("long")
  @Test
  void onlyTheSinksCanReadTheRawTopics(@TempDir Path folder) throws Exception {
    Path secrets =
        Files.write(
            folder.resolve("secrets"),
            USERS.stream().map("%1$s.kafka=%1$s\n%1$s.mask=%1$s.mask.secret"::formatted).toList());
    UnaryOperator<String> located = text -> text.replace(SECRETS, secrets.toString());
    try (SecuredKafka kafka = new SecuredKafka()) {
      kafka.start(USERS);
      kafka.run(EXAMPLE.resolve("acls.sh"));
      String settings = Files.readString(EXAMPLE.resolve("worker.properties"));

      runExample(kafka.worker(located.apply(settings)), located);

      assertThat(kafka.read("support", "shop.public.customers")).isTrue();
      for (String user : List.of("connect", "capture", "stranger")) {
        assertThatThrownBy(() -> kafka.read(user, "shop.public.customers"))
            .as(user)
            .isInstanceOf(TopicAuthorizationException.class);
      }
    }
  }

  private void runExample(ConnectWorker worker, UnaryOperator<String> edit) throws IOException {
    Database shop = pipeline.source();
    shop.execute(
        "CREATE EXTENSION pgcrypto",
        "CREATE TABLE customers (id int PRIMARY KEY, email text, name text, country text, ssn text, card text)",
        "CREATE TABLE orders (id int PRIMARY KEY, customer_email text, total numeric, note text)",
        "INSERT INTO customers SELECT n, n || '@example.com', 'Name', 'NZ', 'hush', 'hush-1234' FROM generate_series(1, 3) n",
        "INSERT INTO orders VALUES (1, '1@example.com', 9.5, 'hush')");
    try {
      start(worker, edit, "source.json", shop);
      start(worker, edit, "analytics-sink.json", pipeline.target());
      start(worker, edit, "support-sink.json", support);
      awaitMasked();
      shop.execute(
          "UPDATE customers SET id = 9, country = 'IS' WHERE id = 2",
          "DELETE FROM customers WHERE id = 3");
      awaitMasked();
    } finally {
      connectors.forEach(Connector::delete);
    }
  }

  private void awaitMasked() {
    String customers = "SELECT id, email, name, country, ssn, card FROM customers";
    String orders = "SELECT id, customer_email, total, note FROM orders";
    Database analytics = pipeline.target();
    awaitEqual(
        analytics,
        customers,
        "SELECT id, %s, NULL, country, NULL, NULL FROM customers"
            .formatted(Oracle.hash("email", "analytics.mask.secret")));
    awaitEqual(
        analytics,
        orders,
        "SELECT id, %s, total, NULL FROM orders"
            .formatted(Oracle.hash("customer_email", "analytics.mask.secret")));
    awaitEqual(
        support,
        customers,
        "SELECT id, email, name, country, NULL, '****' || right(card, 4) FROM customers");
    awaitEqual(support, orders, "SELECT id, customer_email, total, 'hidden' FROM orders");
  }

  private void awaitEqual(Database target, String ofTarget, String ofSource) {
    pipeline.awaitAsserted(
        () -> {
          connectors.forEach(Connector::requireNoFailure);
          assertThat(target.rows(ofTarget))
              .containsExactlyInAnyOrderElementsOf(pipeline.source().rows(ofSource));
        });
  }

  private void start(
      ConnectWorker worker, UnaryOperator<String> edit, String file, Database database)
      throws IOException {
    JsonNode json =
        new ObjectMapper().readTree(edit.apply(Files.readString(EXAMPLE.resolve(file))));
    Connector connector = new Connector(worker.client(), json.path("name").asText());
    json.path("config")
        .properties()
        .forEach(setting -> connector.set(setting.getKey(), setting.getValue().asText()));
    connectors.add(connector);
    connector.set(database.connectionConfig()).start();
  }
}
