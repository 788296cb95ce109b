package io.rowtide.cli.demo;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.console.ConsoleServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The demo's servers, databases and connectors. */
final class DemoStack {
  private static final String SOURCE = "shop";
  private static final String MIRROR = "mirror";

  private final PostgresServer postgres;
  private final KafkaBroker broker;
  private final ConnectWorker worker;

  DemoStack(Workspace workspace) {
    postgres = new PostgresServer(workspace, "postgres", Map.of());
    broker = new KafkaBroker(workspace, "broker", new KafkaOptions().quickStart());
    KafkaOptions options =
        new KafkaOptions()
            .quickStart()
            .set("offset.flush.interval.ms", 1000)
            // By default a sink takes five minutes to notice a new table's topic.
            .set("consumer.metadata.max.age.ms", 500);
    worker = new ConnectWorker(workspace, "worker", broker, options);
  }

  void start() throws SQLException {
    postgres.start();
    postgres.createDatabase(SOURCE);
    postgres.createDatabase(MIRROR);
    broker.start();
    worker.start();
  }

  Connection source() throws SQLException {
    return postgres.connect(SOURCE);
  }

  Connection mirror() throws SQLException {
    return postgres.connect(MIRROR);
  }

  void createConnectors() {
    create(
        SOURCE,
        Map.of(
            "connector.class", "io.rowtide.source.LogSourceConnector",
            "topic.prefix", "shop",
            "tables", "public.*",
            "record.format", "batch"));
    create(
        MIRROR,
        Map.of(
            "connector.class", "io.rowtide.sink.JdbcSinkConnector",
            "topics.regex", "shop\\..*",
            "drift.policy", "evolve"));
  }

  void requireNoFailure() {
    for (String name : List.of(SOURCE, MIRROR)) {
      Optional<String> trace = worker.client().status(name).flatMap(ConnectorStatus::failure);
      if (trace.isPresent()) {
        throw new IllegalStateException("Connector '%s' failed: %s".formatted(name, trace.get()));
      }
    }
  }

  /** One that can reach both databases, on a free port. */
  ConsoleServer console(Path state) {
    ConsoleServer console =
        new ConsoleServer(
            new ConnectCluster(worker.client()),
            new ConsoleServer.Options(
                LocalServer.HOST, 0, Optional.empty(), state, Optional.empty()));
    for (String name : List.of(SOURCE, MIRROR)) {
      console.addConnection(name, postgres.url(name), PostgresServer.USER, postgres.password());
    }
    return console;
  }

  /** The password is a throwaway, made for this run. */
  String addresses() {
    return """
           Source   %s
           Mirror   %s
           Login    user %s, password %s
           Kafka    %s
           Connect  %s/connectors
           Logs     %s
           """
        .formatted(
            postgres.url(SOURCE),
            postgres.url(MIRROR),
            PostgresServer.USER,
            postgres.password(),
            broker.bootstrapServers(),
            worker.url(),
            worker.log().getParent());
  }

  /** Each connector is named for its database. */
  private void create(String database, Map<String, String> settings) {
    Map<String, String> config = new HashMap<>(settings);
    config.put("connection.url", postgres.url(database));
    config.put("connection.user", PostgresServer.USER);
    config.put("connection.password", postgres.password());
    worker.client().create(database, config);
  }
}
