package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.contract.PartitionCases.Case;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.TopicRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A change of partitions costs a reading of their range alone, and never restarts a snapshot. */
class PartitionsContractIT {
  private static final int ROWS = 300;

  /** MySQL's triggers cannot tell which partition changed. */
  static List<Route> ranged() {
    return Route.withLakes(
        Matrix.of(
            routes()
                .filter(route -> route.method() == Method.LOG || route.source() == Source.POSTGRES)
                .toList(),
            route ->
                route.isTargetsTurn()
                    && route.method() == Method.LOG
                    && route.source() != Source.MARIADB));
  }

  static List<Route> captures() {
    return Route.withLakes(
        Matrix.of(
            routes().filter(route -> route.target() == Target.POSTGRES).toList(),
            route -> route.source() != Source.MARIADB && route.method() == Method.LOG));
  }

  private static Stream<Route> routes() {
    return Route.all().stream()
        .filter(route -> route.source() != Source.SQLSERVER)
        .flatMap(log -> Stream.of(log, new Route(log.source(), log.target(), Method.TRIGGER)));
  }

  @ParameterizedTest
  @MethodSource("ranged")
  void onlyTheRangeIsReadAgainWhetherTheConnectorRunsOrNot(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Map<String, Case> tables = new LinkedHashMap<>();
      for (Case each : PartitionCases.of(route.source())) {
        tables.put(each.name() + "_live", each);
        tables.put(each.name() + "_stopped", each);
      }
      tables.forEach((table, each) -> run(pipeline.source(), each.create(), table));
      Connector capture = pipeline.sourceConnector();
      capture
          .set("transforms", "mask")
          .set("transforms.mask.type", "io.rowtide.smt.Mask")
          .set("transforms.mask.secret", "sixteen or more letters")
          .set("transforms.mask.rules", "masked_live.k:hash, masked_stopped.k:hash, *.k:keep");
      pipeline.start();
      awaitEqual(pipeline, tables);
      Map<String, List<List<String>>> before = new LinkedHashMap<>();
      tables.forEach((table, each) -> before.put(table, unreadRows(pipeline, table, each)));

      change(pipeline, tables, "_live");
      StoredOffset.awaitCurrent(pipeline, "masked_live");
      capture.stop();
      change(pipeline, tables, "_stopped");
      capture.resume();
      awaitEqual(pipeline, tables);

      tables.forEach(
          (table, each) -> {
            assertThat(unreadRows(pipeline, table, each)).as(table).isEqualTo(before.get(table));
            assertThat(snapshots(pipeline, table) > 1)
                .as("a snapshot of " + table)
                .isEqualTo(each.unread().isEmpty());
          });
      assertThat(pipeline.records("created_live")).as("no read for a new partition").hasSize(4);
      assertThat(pipeline.records("created_stopped")).hasSize(4);
      assertThat(pipeline.records("dropped_live")).map(TopicRecord::op).doesNotContain("t");
      assertThat(StoredOffset.of(pipeline, "masked_live").orElseThrow().partitions().map())
          .as("the bounds of a hidden column")
          .isNull();
    }
  }

  @ParameterizedTest
  @MethodSource("captures")
  void aSnapshotEndsWhilePartitionsComeAndGo(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      boolean postgres = route.source() == Source.POSTGRES;
      source.execute(
          "CREATE TABLE t (id int, k int, PRIMARY KEY (id, k)) PARTITION BY RANGE (k)"
              + (postgres
                  ? "; CREATE TABLE t_kept PARTITION OF t FOR VALUES FROM (0) TO (1)"
                  : " (PARTITION kept VALUES LESS THAN (1))"),
          IntStream.range(1, ROWS)
              .mapToObj(id -> "(%s, 0)".formatted(id))
              .collect(joining(", ", "INSERT INTO t VALUES ", "")));
      String add =
          postgres
              ? "CREATE TABLE t_%1$s PARTITION OF t FOR VALUES FROM (%1$s) TO (%2$s)"
              : "ALTER TABLE t ADD PARTITION (PARTITION p%1$s VALUES LESS THAN (%2$s))";
      String drop = postgres ? "DROP TABLE t_%s" : "ALTER TABLE t DROP PARTITION p%s";
      source.execute(add.formatted(1, 2), "INSERT INTO t VALUES (0, 1)");
      pipeline
          .sourceConnector()
          .set("snapshot.max.rows.per.second", 100)
          .set("snapshot.chunk.rows", 10);
      pipeline.start().awaitRecords("t", 1);

      AtomicInteger days = new AtomicInteger();
      pipeline.await(
          "the snapshot's end",
          () -> {
            int day = days.incrementAndGet();
            source.execute(
                add.formatted(day + 1, day + 2),
                "INSERT INTO t VALUES (0, %s)".formatted(day + 1),
                drop.formatted(day));
            return snapshots(pipeline, "t") > 0;
          });

      assertThat(days.get()).isGreaterThan(2);
      assertThat(
              events(pipeline, "t")
                  .takeWhile(record -> !endsSnapshot(record))
                  .map(record -> record.value().at("/source/generation").asLong())
                  .filter(generation -> generation != 0)
                  .distinct())
          .hasSize(1);
      pipeline.awaitMirrored("t");
    }
  }

  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void anAttachedRowThatIsUpdatedBeforeItIsReadKeepsItsLargeValue(MirrorTarget into) {
    try (Pipeline pipeline = new Pipeline(into)) {
      run(
          pipeline.source(),
          """
          CREATE TABLE @ (id int PRIMARY KEY, n int, body text) PARTITION BY RANGE (id);
          ALTER TABLE @ ALTER body SET STORAGE EXTERNAL;
          CREATE TABLE @_a PARTITION OF @ FOR VALUES FROM (0) TO (10);
          INSERT INTO @ VALUES (1, 0, 'small')""",
          "t");
      pipeline.sourceConnector().set("tables", "public.t");
      pipeline.start().awaitMirrored("t");
      StoredOffset.awaitCurrent(pipeline, "t");

      pipeline.sourceConnector().stop();
      run(
          pipeline.source(),
          """
          CREATE TABLE @_b (LIKE @ INCLUDING STORAGE);
          INSERT INTO @_b VALUES (11, 0, repeat('x', 10000));
          ALTER TABLE @ ATTACH PARTITION @_b FOR VALUES FROM (10) TO (20);
          UPDATE @ SET n = 1""",
          "t");
      pipeline.sourceConnector().resume();

      pipeline.awaitMirrored("t");
    }
  }

  /** TO_DAYS gives NULL for such a date, which puts its row in the lowest partition. */
  @Test
  void anInvalidDateIsAGapUntilTheSourceReadsWholeTables() {
    try (Pipeline pipeline = new Route(Source.MYSQL, Target.MYSQL).pipeline()) {
      run(
          pipeline.source(),
          """
          SET SESSION sql_mode = '';
          CREATE TABLE @ (k date PRIMARY KEY) PARTITION BY RANGE (TO_DAYS(k)) (
            PARTITION a VALUES LESS THAN (TO_DAYS('2024-02-01')),
            PARTITION b VALUES LESS THAN (TO_DAYS('2024-03-01')),
            PARTITION c VALUES LESS THAN MAXVALUE);
          INSERT INTO @ VALUES ('2024-05-00'), ('2024-02-01'), ('2024-03-01')""",
          "t");
      pipeline.start().awaitMirrored("t");
      StoredOffset.awaitCurrent(pipeline, "t");

      pipeline.sinkConnector().expectHeldTables();
      pipeline.source().execute("ALTER TABLE t DROP PARTITION a");
      pipeline.await(
          "a gap",
          () ->
              !pipeline
                  .target()
                  .rows("SELECT 1 FROM _rowtide_ledger WHERE state = 'gap'")
                  .isEmpty());

      pipeline
          .sourceConnector()
          .set("snapshot.partitions", "table")
          .set("snapshot.version", 2)
          .start();
      pipeline.awaitMirrored("t");
      pipeline.source().execute("ALTER TABLE t DROP PARTITION b");
      pipeline.awaitMirrored("t");
      assertThat(snapshots(pipeline, "t")).isEqualTo(3);
    }
  }

  private static void change(Pipeline pipeline, Map<String, Case> tables, String suffix) {
    tables.keySet().stream()
        .filter(table -> table.endsWith(suffix))
        .forEach(table -> run(pipeline.source(), tables.get(table).change(), table));
  }

  private static void run(Database source, String script, String table) {
    source.execute(
        Stream.of(script.replace("@", table).split(";", -1))
            .filter(statement -> !statement.isBlank())
            .toArray(String[]::new));
  }

  /** A hashed column cannot be compared, so such a table goes by its ids. */
  private static void awaitEqual(Pipeline pipeline, Map<String, Case> tables) {
    for (String table : tables.keySet()) {
      if (table.startsWith("masked")) {
        String ids = "SELECT id FROM %s ORDER BY id".formatted(table);
        pipeline.awaitAsserted(
            () -> assertThat(pipeline.target().rows(ids)).isEqualTo(pipeline.source().rows(ids)));
      } else {
        pipeline.awaitMirrored(table);
      }
    }
    StoredOffset.awaitCurrent(pipeline, "masked_stopped");
  }

  private static List<List<String>> unreadRows(Pipeline pipeline, String table, Case each) {
    return pipeline.target().rows("SELECT id, _seq FROM %s ORDER BY id".formatted(table)).stream()
        .filter(row -> each.unread().contains(Integer.valueOf(row.get(0))))
        .toList();
  }

  private static long snapshots(Pipeline pipeline, String table) {
    return events(pipeline, table).filter(PartitionsContractIT::endsSnapshot).count();
  }

  private static Stream<TopicRecord> events(Pipeline pipeline, String table) {
    return pipeline.records(table).stream().filter(record -> !record.isTombstone());
  }

  private static boolean endsSnapshot(TopicRecord record) {
    return record.value().at("/source/snapshot").asText().equals("last");
  }
}
