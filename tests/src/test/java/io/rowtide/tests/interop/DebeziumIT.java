package io.rowtide.tests.interop;

import static io.rowtide.tests.fixture.Pipeline.FAST_CONVERTER;
import static io.rowtide.tests.fixture.Pipeline.STOCK_CONVERTER;
import static io.rowtide.tests.interop.Debezium.KEEP_NULLS;
import static io.rowtide.tests.interop.Samples.MYSQL;
import static io.rowtide.tests.interop.Samples.POSTGRES;
import static io.rowtide.tests.interop.Samples.TOASTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Capability;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Debezium's own connectors, in one worker with Rowtide's. */
class DebeziumIT {
  private static final String ORDERS =
      """
      CREATE TABLE orders (
        id int PRIMARY KEY, "unit price" numeric(12,2), "größe" text, qty int DEFAULT 9, day date,
        seen timestamp, paid timestamptz, tag uuid, doc json, raw bytea, tags text[], weight numeric)""";
  private static final String FILL_ORDERS =
      """
      INSERT INTO orders
      SELECT n, n / 4.0, 'é' || n, NULL, '2024-02-29', '2024-03-10 02:30:00.000001', now(),
        gen_random_uuid(), '{"a": 1}', '\\x00ff', '{a,"b c"}', 1.25
      FROM generate_series(%s, %s) n""";

  @AutoClose private static ConnectWorker worker;

  @BeforeAll
  static void startWorker(@TempDir Path folder) throws IOException {
    worker = Debezium.startWorker(folder);
  }

  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void itsPostgresSourceIsMirroredOrTheSinkSaysWhyNot(MirrorTarget into) {
    try (Pipeline pipeline = new Pipeline(worker, Servers.postgres(), into.engine())) {
      Database source = pipeline.source();
      source.execute(
          "CREATE EXTENSION hstore",
          "CREATE EXTENSION ltree",
          "CREATE TYPE mood AS ENUM ('ok')",
          POSTGRES.create(),
          POSTGRES.insert(1),
          TOASTED.create(),
          TOASTED.uncompress(),
          TOASTED.insert(1),
          "CREATE TABLE staged (id int PRIMARY KEY)",
          "CREATE TABLE emptied (id int PRIMARY KEY)",
          "INSERT INTO emptied VALUES (1)");
      keepingNulls(Debezium.asSource(pipeline))
          .set("heartbeat.interval.ms", 200)
          .set("provide.transaction.metadata", true)
          .set("skipped.operations", "none");
      Connector sink =
          pipeline.sinkConnector().set("topics.regex", ".*" + pipeline.prefix() + ".*");
      if (!into.has(Capability.INFINITE_TIMESTAMPS)) {
        sink.set("table.public.kinds.column.types", POSTGRES.infinitiesAsText());
      }
      pipeline.start();
      assertThat(pipeline.awaitFailure()).contains("public.kinds.c", KEEP_NULLS + "=false");

      sink.set(KEEP_NULLS, false).start();
      Table toasted = Table.named("toasted").without("c4");
      pipeline.awaitMirrored(Table.named("kinds"), toasted, Table.named("emptied"));
      source.execute(
          "SELECT pg_logical_emit_message(true, 'a', 'b')",
          POSTGRES.insert(2),
          POSTGRES.insert(3),
          "UPDATE kinds SET n = 1",
          "UPDATE kinds SET id = 4 WHERE id = 3",
          "DELETE FROM kinds WHERE id = 2",
          "UPDATE toasted SET n = 1",
          "TRUNCATE emptied, staged",
          "TRUNCATE staged",
          "INSERT INTO staged VALUES (1)",
          "INSERT INTO emptied VALUES (2)");
      pipeline.awaitMirrored("staged");
      pipeline.awaitMirrored(Table.named("kinds"), toasted, Table.named("emptied"));
      assertThat(pipeline.records("toasted").get(1).rawValue()).doesNotContain("xxxx");
      assertThat(pipeline.target().number("SELECT length(c4 ->> 'a') FROM toasted"))
          .isEqualTo(9000);
      String prefix = pipeline.prefix();
      awaitConsumed(
          pipeline, prefix + ".message", prefix + ".transaction", "__debezium-heartbeat." + prefix);

      source.execute("UPDATE toasted SET id = 2");
      assertThat(pipeline.awaitFailure()).contains("public.toasted", "REPLICA IDENTITY FULL");
    }
  }

  @Tag("long")
  @Test
  void itsSinkGoesOnWhenOneOfOurTablesIsDropped() {
    try (Pipeline pipeline = new Pipeline(worker)) {
      Debezium.asSink(pipeline);
      pipeline.source().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
      pipeline.start().awaitMirrored("t");

      pipeline.source().execute("DROP TABLE t");
      assertThat(pipeline.awaitRecords("t", 2).get(1).headers()).containsKey("rowtide.departure");
      pipeline
          .source()
          .execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
      pipeline.awaitMirrored("t");
    }
  }

  @Test
  void itsSinkMirrorsOurSource() {
    try (Pipeline pipeline = new Pipeline(worker)) {
      Debezium.asSink(pipeline);
      mirrorOrders(pipeline);
      pipeline.source().execute("TRUNCATE orders", FILL_ORDERS.formatted(50, 51));
      pipeline.awaitMirrored("orders");
    }
  }

  @Tag("long")
  @Test
  void itsTransformUnwrapsOurEventsIntoRowsThatOurSinkMirrors() {
    try (Pipeline pipeline = new Pipeline(worker)) {
      pipeline
          .sourceConnector()
          .set("transforms", "unwrap")
          .set("transforms.unwrap.type", "io.debezium.transforms.ExtractNewRecordState");
      mirrorOrders(pipeline);
      assertThat(pipeline.records("orders").get(0).value().path("id").asInt()).isEqualTo(1);
    }
  }

  @Tag("long")
  @Test
  void itsSinkMirrorsOurFlatRows() {
    try (Pipeline pipeline = new Pipeline(worker)) {
      pipeline
          .sourceConnector()
          .set("transforms", "flat")
          .set("transforms.flat.type", "io.rowtide.smt.ChangeColumns");
      Debezium.asSink(pipeline)
          .set("collection.name.format", "orders")
          .set("transforms", "rows")
          .set("transforms.rows.type", "org.apache.kafka.connect.transforms.Filter")
          .set("transforms.rows.predicate", "truncate")
          .set("predicates", "truncate")
          .set(
              "predicates.truncate.type",
              "org.apache.kafka.connect.transforms.predicates.HasHeaderKey")
          .set("predicates.truncate.name", "rowtide.truncate");
      // The snapshot of an empty table is a truncate.
      pipeline.source().execute("CREATE TABLE empty (id int PRIMARY KEY)");
      mirrorOrders(pipeline);

      awaitConsumed(pipeline, pipeline.topic("empty"));
      assertThat(
              pipeline
                  .target()
                  .column("SELECT DISTINCT _op FROM orders WHERE _synced_at IS NOT NULL"))
          .containsExactlyInAnyOrder("S", "I", "U");
    }
  }

  static List<MirrorTarget> targets() {
    return MirrorTarget.besideLakes(Target.POSTGRES, Target.MYSQL);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("targets")
  void itsMySqlSourceIsMirrored(MirrorTarget target) {
    try (Pipeline pipeline = new Pipeline(worker, Servers.mysql(), target.engine())) {
      pipeline.source().execute(MYSQL.create(), MYSQL.insert(1));
      keepingNulls(Debezium.asSource(pipeline));
      pipeline.sinkConnector().set("topics.regex", pipeline.prefix() + ".*").set(KEEP_NULLS, false);
      pipeline.start().awaitMirrored("kinds");

      pipeline
          .source()
          .execute(
              MYSQL.insert(2),
              MYSQL.insert(3),
              "ALTER TABLE kinds ADD extra int",
              "UPDATE kinds SET n = 1, extra = 2",
              "UPDATE kinds SET id = 4 WHERE id = 3",
              "DELETE FROM kinds WHERE id = 2");
      pipeline.awaitMirrored("kinds");
      awaitConsumed(pipeline, pipeline.prefix());
    }
  }

  @Tag("long")
  @Test
  void itsSinkMirrorsOurMySqlSource() {
    try (Pipeline pipeline = new Pipeline(worker, Servers.mysql(), Servers.postgres())) {
      Debezium.asSink(pipeline);
      Database source = pipeline.source();
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, big bigint unsigned, seen datetime(6), note text)",
          "INSERT INTO t VALUES (1, 18446744073709551615, now(6), 'é'), (2, 0, NULL, NULL)");
      pipeline.start().awaitMirrored("t");
      source.execute("UPDATE t SET id = 3, note = 'b' WHERE id = 1", "DELETE FROM t WHERE id = 2");
      pipeline.awaitMirrored("t");
    }
  }

  /** The steps of docs/start/migrate.md. */
  @Tag("long")
  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void ourSourceTakesOverTheMirrorsOfItsSource(MirrorTarget into) {
    try (Pipeline pipeline = new Pipeline(worker, Servers.postgres(), into.engine())) {
      Database source = pipeline.source();
      source.execute(ORDERS, FILL_ORDERS.formatted(1, 5));
      Connector capture = pipeline.sourceConnector();
      var ours = capture.config();
      keepingNulls(Debezium.asSource(pipeline));
      pipeline.sinkConnector().set(KEEP_NULLS, false);
      pipeline.start().awaitMirrored("orders");

      capture.stop();
      capture.deleteOffsets();
      capture.delete();
      source.execute("DELETE FROM orders WHERE id = 1", FILL_ORDERS.formatted(6, 7));
      capture.clear().set(ours).start();
      pipeline.awaitMirrored("orders");
      source.execute("UPDATE orders SET qty = 1");
      pipeline.awaitMirrored("orders");
    }
  }

  private static Connector keepingNulls(Connector source) {
    return source.set("value.converter", STOCK_CONVERTER).set(KEEP_NULLS, false);
  }

  private static void mirrorOrders(Pipeline pipeline) {
    pipeline.source().execute(ORDERS, FILL_ORDERS.formatted(1, 5));
    pipeline.converters(FAST_CONVERTER, STOCK_CONVERTER).start().awaitMirrored("orders");
    pipeline
        .source()
        .execute(
            FILL_ORDERS.formatted(6, 9),
            "UPDATE orders SET qty = 1, doc = NULL WHERE id = 2",
            "UPDATE orders SET id = 30 WHERE id = 3",
            "DELETE FROM orders WHERE id IN (4, 7)");
    pipeline.awaitMirrored("orders");
  }

  private static void awaitConsumed(Pipeline pipeline, String... topics) {
    for (String topic : topics) {
      pipeline.await(
          "the sink to pass a record of " + topic, () -> Offsets.committed(pipeline, topic) > 0);
    }
  }
}
