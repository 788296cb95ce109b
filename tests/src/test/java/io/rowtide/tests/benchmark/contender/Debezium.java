package io.rowtide.tests.benchmark.contender;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.workload.Workload;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Engine.Login;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.PostgresEngine;

/** The settings of Debezium's source and JDBC sink. */
final class Debezium {
  private Debezium() {}

  /** Those without which there is no mirror. */
  static void require(Pipeline pipeline, Source source) {
    requireSource(pipeline, source);
    requireSink(pipeline);
  }

  static void requireSource(Pipeline pipeline, Source source) {
    Login from = pipeline.source().login();
    pipeline
        .sourceConnector()
        .clear()
        .set(source.debeziumSettings(pipeline))
        .set("database.hostname", LocalServer.HOST)
        .set("database.port", pipeline.source().engine().server().port())
        .set("database.user", from.user())
        .set("database.password", from.password())
        .set("topic.prefix", pipeline.prefix());
  }

  private static void requireSink(Pipeline pipeline) {
    Login to = pipeline.target().login();
    pipeline
        .sinkConnector()
        .clear()
        .set("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector")
        .set("connection.url", to.url())
        .set("connection.username", to.user())
        .set("connection.password", to.password())
        .set("topics.regex", pipeline.prefix() + "\\..*")
        .set("collection.name.format", "${source.table}")
        .set("insert.mode", "upsert")
        .set("delete.enabled", true)
        .set("primary.key.mode", "record_key")
        .set("schema.evolution", "basic");
  }

  /** The fastest that we know. Its batches count rows, so larger rows need shorter ones. */
  static void tune(Pipeline pipeline, Workload workload, int threads) {
    int batch =
        switch (workload) {
          case ORDERS, HOT, TABLES -> 8192;
          case WIDE -> 2048;
          case LARGE -> 128;
        };
    Connector source =
        pipeline
            .sourceConnector()
            .set("max.batch.size", batch)
            .set("max.queue.size", 4 * batch)
            .set("poll.interval.ms", 5)
            .set("snapshot.max.threads", threads)
            .set("extended.headers.enabled", false);
    // From MySQL it streams, unless it is given a size.
    if (workload == Workload.LARGE && pipeline.source().engine() instanceof PostgresEngine) {
      source.set("snapshot.fetch.size", batch);
    }
    pipeline
        .sinkConnector()
        .set("batch.size", 10000)
        .set("use.reduction.buffer", true)
        .set("dialect.postgres.unnest.insert.enabled", true);
  }
}
