package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.LakeTarget;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is particular to {@code record.format=batch}. The other contracts run over both formats. */
class BatchFormatIT {
  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";
  private static final String MASK_FIELD = "org.apache.kafka.connect.transforms.MaskField$Value";

  /** So many times 32 characters, which no compression takes below half. */
  private static final String NOISE =
      "(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, %d))";

  @AutoClose private Pipeline pipeline;
  private Database source;
  private Database target;

  static Stream<Arguments> sidesAndTargets() {
    return MirrorTarget.postgresAndLakes().stream()
        .flatMap(into -> Stream.of(arguments(true, into), arguments(false, into)));
  }

  private void prepare(MirrorTarget into) {
    pipeline =
        new Pipeline(into)
            .converters(Pipeline.STOCK_CONVERTER, Pipeline.STOCK_CONVERTER)
            .format(SourceRecordFormat.BATCH);
    source = pipeline.source();
    target = pipeline.target();
  }

  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void formatsMixInOneTopicWithNoSnapshot(MirrorTarget into) {
    prepare(into);
    Rows.create(source, 5000);
    pipeline.sinkConnector().set("buffer.bytes", 1 << 20);
    pipeline.start().awaitMirrored("t");
    assertThat(pipeline.topics().size(pipeline.topic("t"))).isLessThan(10);

    for (SourceRecordFormat format : SourceRecordFormat.values()) {
      StoredOffset.awaitCurrent(pipeline, "t");
      pipeline.format(format).sourceConnector().start();
      source.execute(
          "UPDATE t SET n = n + 1 WHERE id < 100",
          "DELETE FROM t WHERE id = (SELECT max(id) FROM t)");
      pipeline.awaitMirrored("t");
    }
    assertThat(pipeline.records("t")).filteredOn(event -> event.op().equals("r")).hasSize(5000);
    assertThat(target.number("SELECT schema_version FROM _rowtide_ledger")).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("sidesAndTargets")
  void largeRowsPassATransformOnEitherSideAtKafkasDefaults(
      boolean atSource, MirrorTarget into, @TempDir Path folder) throws IOException {
    prepare(into);
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, big text, ssn text)",
        "ALTER TABLE t REPLICA IDENTITY FULL",
        "INSERT INTO t VALUES (1, 'a', 's'), (2, %s, 's'), (3, 'c', 's')"
            .formatted(NOISE.formatted(100_000)));
    if (atSource) {
      pipeline.converters(BYTES, BYTES);
    }
    (atSource ? pipeline.sourceConnector() : pipeline.sinkConnector())
        .set("transforms", "mask,route")
        .set("transforms.mask.type", "io.rowtide.smt.Mask")
        .set("transforms.mask.rules", "t.ssn:fixed(x)")
        .set("transforms.mask.secret", "sixteen characters or more")
        .set("transforms.route.type", "org.apache.kafka.connect.transforms.RegexRouter")
        .set("transforms.route.regex", "(.*)")
        .set("transforms.route.replacement", "$1");
    Table unmasked = Table.named("t").without("ssn");
    pipeline.start().awaitMirrored(unmasked);
    source.execute("UPDATE t SET big = big || '!'", "INSERT INTO t VALUES (4, 'd', 's')");

    pipeline.awaitMirrored(unmasked);
    assertThat(target.column("SELECT DISTINCT ssn FROM t")).containsExactly("x");
    if (atSource && into == Target.POSTGRES) {
      runConsumerOfTheDocs(folder);
    }
  }

  private void runConsumerOfTheDocs(Path folder) throws IOException {
    String page = Files.readString(Installation.home().resolve("docs/reference/batch.md"));
    Path program = folder.resolve("PrintChanges.java");
    Files.writeString(program, page.split("```java|```\n", -1)[2]);
    Path output = folder.resolve("output");
    Process consumer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                program.toString(),
                pipeline.worker().broker().bootstrapServers(),
                pipeline.topic("t"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      pipeline.await(
          "its last line",
          () -> !consumer.isAlive() || Files.readString(output).contains("c {\"id\": 4"));
      assertThat(Files.readAllLines(output))
          .map(line -> StringUtils.left(line, 200))
          .anyMatch(line -> line.startsWith("u {\"id\": 2"))
          .contains("c {\"id\": 4, \"big\": \"d\", \"ssn\": \"x\"}");
    } finally {
      consumer.destroyForcibly();
    }
  }

  @Test
  @Tag("long")
  void aRowAtTheLimitArrivesAndOnePastItHoldsItsTableAlone() {
    try (ConnectWorker worker = Servers.privateWorker(options -> options.heap("3g"));
        Pipeline large = new Pipeline(worker).format(SourceRecordFormat.BATCH)) {
      large.converters(Pipeline.STOCK_CONVERTER, Pipeline.STOCK_CONVERTER);
      large.patience(Duration.ofMinutes(3)).sourceConnector().expectHeldTables();
      Rows.create(large.source(), 1);
      String megabytes = "repeat(%s, %%d)".formatted(NOISE.formatted(32_768));
      large
          .source()
          .execute(
              "CREATE TABLE big (id int PRIMARY KEY, v text)",
              "INSERT INTO big VALUES (1, %s)".formatted(megabytes.formatted(256)));
      String digest = "SELECT md5(v) FROM big";
      List<String> expected = large.source().column(digest);
      large.start().await("the row", () -> large.target().column(digest).equals(expected));

      large.source().execute("INSERT INTO big VALUES (2, repeat('x', 260 << 20))");
      large.await("the hold", () -> StoredOffset.faults(large).toString().contains("256 MiB"));
      large.source().execute("UPDATE t SET n = 2");
      large.awaitMirrored("t");
    }
  }

  @Test
  void aRefusedRowHoldsItsPlaceInItsBatchOrIsSetAsideAlone() {
    prepare(Target.POSTGRES);
    Rows.create(source, 1000);
    target.execute("CREATE TABLE t (id int PRIMARY KEY, n int CONSTRAINT a CHECK (n <> 400))");
    Connector sink = pipeline.sinkConnector().expectHeldTables();
    pipeline
        .start()
        .await("the rows before it", () -> target.number("SELECT count(*) FROM t") == 399);
    assertThat(sink.awaitHeldTables()).contains("public.t");
    sink.stop();
    target.execute("ALTER TABLE t DROP CONSTRAINT a, ADD CHECK (n NOT IN (600, 601))");

    assertOnlySetAside(600, 601);
  }

  /** A lake has no constraints, so what it refuses is a value that its column cannot hold. */
  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void aRowThatALakeCannotHoldDoesTheSame(LakeTarget into) {
    prepare(into);
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, day date)",
        "INSERT INTO t SELECT id, CASE id WHEN 400 THEN date 'infinity' ELSE '2024-02-29' END FROM generate_series(1, 1000) id");
    Connector sink = pipeline.sinkConnector().expectHeldTables();
    pipeline
        .start()
        .await("the rows before it", () -> target.number("SELECT count(*) FROM t") == 399);
    assertThat(sink.awaitHeldTables()).contains("public.t", "column.types=day:text");
    assertOnlySetAside(400);
  }

  private void assertOnlySetAside(Integer... ids) {
    String queue = "dead-" + pipeline.prefix();
    pipeline
        .sinkConnector()
        .set("errors.tolerance", "all")
        .set("errors.deadletterqueue.topic.name", queue)
        .set("errors.deadletterqueue.topic.replication.factor", 1)
        .start();
    pipeline.await(
        "all others", () -> target.number("SELECT count(*) FROM t") == 1000 - ids.length);
    assertThat(pipeline.topics().read(queue))
        .map(letter -> letter.value().at("/after/id").asInt())
        .containsExactly(ids);
  }

  @Test
  void aTransformThatWouldNotSeeTheRowsIsRefusedOnEitherSide() {
    prepare(Target.POSTGRES);
    Rows.create(source, 1);
    Connector capture = pipeline.sourceConnector().set("transforms", "m");
    capture.set("transforms.m.type", MASK_FIELD).set("transforms.m.fields", "n");
    assertThat(capture.validate().get("record.format"))
        .singleElement()
        .asString()
        .contains("MaskField", "cannot see the rows", "record.format=event");

    capture.unset("transforms").unset("transforms.m.type").unset("transforms.m.fields");
    pipeline
        .sinkConnector()
        .set("transforms", "k")
        .set("transforms.k.type", "org.apache.kafka.connect.transforms.HoistField$Key")
        .set("transforms.k.field", "k");
    pipeline.start();
    assertThat(pipeline.sinkConnector().awaitHeldTables()).contains("cannot see the rows");
    assertThat(target.number("SELECT count(*) FROM pg_tables WHERE tablename = 't'")).isZero();
  }

  @Test
  void anOversizedEventHoldsItsTableAloneUntilItIsSentInBatches() {
    prepare(Target.POSTGRES);
    Rows.create(source, 1);
    source.execute("CREATE TABLE big (id int PRIMARY KEY, v text)");
    Connector capture = pipeline.format(SourceRecordFormat.EVENT).sourceConnector();
    pipeline.start().awaitMirrored("t", "big");
    source.execute("INSERT INTO big VALUES (1, 'a'), (2, repeat('marker', 500000)), (3, 'c')");

    assertThat(capture.awaitHeldTables())
        .contains("public.big", pipeline.topic("big"), "record.format=batch", "max.request.size")
        .doesNotContain("markermarker");
    source.execute("UPDATE t SET n = 2");
    pipeline.awaitMirrored("t");

    capture.set("table.public.big.record.format", "batch").start();
    pipeline.awaitMirrored("big");
  }
}
