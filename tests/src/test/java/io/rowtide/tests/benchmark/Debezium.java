package io.rowtide.tests.benchmark;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.cli.server.Server;
import io.rowtide.tests.fixture.Engine.Login;
import io.rowtide.tests.fixture.Pipeline;

/** Debezium's source and JDBC sink, with the fastest settings that we know. */
final class Debezium implements Product {
  @Override
  public String name() {
    return "debezium-tuned";
  }

  @Override
  public KafkaOptions configureWorker(KafkaOptions options) {
    return options.set("plugin.path", Installation.home().resolve("tests/debezium/target/plugins"));
  }

  @Override
  public void configure(Pipeline pipeline, Source source) {
    Login from = pipeline.source().login();
    pipeline
        .sourceConnector()
        .clear()
        .set(source.debeziumSettings(pipeline))
        .set("database.hostname", Server.HOST)
        .set("database.port", pipeline.source().engine().server().port())
        .set("database.user", from.user())
        .set("database.password", from.password())
        .set("topic.prefix", pipeline.prefix())
        .set("table.include.list", pipeline.source().schema() + ".orders")
        .set("max.batch.size", 8192)
        .set("max.queue.size", 32768)
        .set("poll.interval.ms", 5)
        .set("tombstones.on.delete", false)
        .set("extended.headers.enabled", false);

    Login to = pipeline.target().login();
    pipeline
        .sinkConnector()
        .clear()
        .set("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector")
        .set("connection.url", to.url())
        .set("connection.username", to.user())
        .set("connection.password", to.password())
        .set("topics.regex", pipeline.prefix() + "\\..*")
        .set("collection.name.format", "orders")
        .set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("primary.key.mode", "record_key")
        .set("schema.evolution", "basic")
        .set("batch.size", 10000)
        .set("use.reduction.buffer", true)
        .set("dialect.postgres.unnest.insert.enabled", true);
  }
}
