package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under log and trigger capture, a table with no key is mirrored exactly, and stops nothing. */
class KeylessContractIT {
  /** T-SQL has no CREATE TABLE AS, and SQL Server's log forbids dropping a key. */
  static List<Route> routes() {
    return Route.withLakes(
        Matrix.of(
            Route.methods().stream()
                .filter(route -> !route.method().isQuery() && route.source() != Source.SQLSERVER)
                .toList(),
            route ->
                route.source() != (route.method() == Method.LOG ? Source.MARIADB : Source.MYSQL)));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void duplicatesAndMigrationsAreFollowedWithNobodyActing(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Rows.create(source, 50);
      source.execute(
          "CREATE TABLE bag (n int, note varchar(10), code int UNIQUE)",
          "INSERT INTO bag (n, note) VALUES (1, 'a'), (1, 'a'), (2, 'b'), (2, 'b'), (NULL, NULL), (NULL, NULL)");
      pipeline.sourceConnector().set("heartbeat.interval.ms", 100).set("snapshot.chunk.rows", 20);
      assertThat(pipeline.sourceConnector().advice("tables"))
          .singleElement()
          .asString()
          .contains(".bag has no primary key", "read in full");
      pipeline.start().awaitMirrored("t", "bag");

      write(
          source,
          "UPDATE bag SET note = 'c' WHERE " + oneRow(route, "n = 1"),
          "DELETE FROM bag WHERE " + oneRow(route, "n = 2"),
          "INSERT INTO bag (n) VALUES (NULL), (NULL)",
          "CREATE TABLE t_backup AS SELECT * FROM t",
          "DELETE FROM t WHERE id = 1");
      pipeline.awaitMirrored("t", "bag", "t_backup");
      assertThat(pipeline.target().number("SELECT count(*) FROM bag")).isEqualTo(7);
      assertThat(pipeline.verify(Duration.ZERO)).hasSize(3).allMatch(VerificationResult::isEqual);

      write(source, "TRUNCATE TABLE bag");
      pipeline.awaitMirrored("bag");
      write(source, "INSERT INTO bag (n) VALUES (5), (5)", "ALTER TABLE bag ADD added int");
      pipeline.awaitMirrored("bag");

      unchangedTableIsNotSentAgain(pipeline);
      keysComeAndGo(pipeline, route);
    }
  }

  private static void unchangedTableIsNotSentAgain(Pipeline pipeline) {
    pipeline.sourceConnector().stop();
    write(pipeline.source(), "DELETE FROM bag");
    pipeline.sourceConnector().set("run.request", "now").start();
    StoredOffset.awaitCurrent(pipeline, "t_backup");
    pipeline.awaitMirrored("bag");
    assertThat(pipeline.records("t_backup")).hasSize(50);
  }

  private static void keysComeAndGo(Pipeline pipeline, Route route) {
    Database source = pipeline.source();
    boolean postgres = route.source() == Source.POSTGRES;
    source.execute(
        postgres ? "ALTER TABLE t DROP CONSTRAINT t_pkey" : "ALTER TABLE t DROP PRIMARY KEY");
    pipeline.await("an update", () -> source.update("UPDATE t SET n = 0 WHERE id < 9") == 7);
    write(source, "INSERT INTO t VALUES (2, 0), (2, 0)", "INSERT INTO bag (n) VALUES (6), (6)");
    pipeline.awaitMirrored("t", "bag");

    source.execute(
        "DELETE FROM t WHERE id = 2",
        "ALTER TABLE t ADD PRIMARY KEY (id)",
        "ALTER TABLE bag ADD id serial PRIMARY KEY",
        "UPDATE t SET n = 1 WHERE id = 3");
    pipeline.awaitMirrored("t", "bag");
    // A snapshot that was still under way would take the place of the delete.
    StoredOffset.awaitCurrent(pipeline, "t");
    source.execute("DELETE FROM t WHERE id = 4", "DELETE FROM bag WHERE id = 1");
    pipeline.awaitMirrored("t", "bag");
    pipeline.awaitAsserted(
        () -> assertThat(pipeline.records("t")).last().matches(record -> record.isTombstone()));
  }

  /** No heartbeat comes in time to check the catalog, so the row is read by the old key. */
  @Test
  void duplicatesOfADroppedKeyAreNoFault() {
    try (Pipeline pipeline =
        new Route(Source.POSTGRES, Target.POSTGRES, Method.TRIGGER).pipeline()) {
      Rows.create(pipeline.source(), 2);
      pipeline.sourceConnector().set("heartbeat.interval.ms", 120_000).set("block.action", "fail");
      pipeline.sinkConnector().expectHeldTables();
      pipeline.start().awaitMirrored("t");

      pipeline
          .source()
          .execute(
              "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (n)",
              "INSERT INTO t VALUES (2, 3)");

      pipeline.awaitRecords("t", 2 + 3);
    }
  }

  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void historyHoldsATableAloneWhileItHasNoKey(MirrorTarget into) {
    try (Pipeline pipeline = new Pipeline(into)) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      Rows.create(source, 2);
      source.execute("CREATE TABLE late AS SELECT * FROM t");
      pipeline.sinkConnector().set("write.mode", "history").expectHeldTables();
      pipeline.start();
      String reason = "SELECT reason FROM _rowtide_ledger WHERE mirror = 'late'";
      pipeline.awaitAsserted(() -> assertThat(target.value(reason)).contains("no key"));
      source.execute("UPDATE t SET n = 0");
      pipeline.await("t to go on", () -> target.number("SELECT count(*) FROM t") == 4);

      source.execute("ALTER TABLE late ADD PRIMARY KEY (id)");

      pipeline.await("late", () -> target.rows("SELECT id FROM late WHERE _current").size() == 2);
    }
  }

  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void maskedRowsReachACompactedTopicThatIsSpreadByKey(MirrorTarget into) {
    try (Pipeline pipeline = new Pipeline(into)) {
      pipeline
          .source()
          .execute(
              "CREATE TABLE bag AS SELECT 1 n, 'secret'::text email, 'secret'::text note FROM generate_series(1, 3)");
      pipeline
          .sourceConnector()
          .set("topic.creation.default.partitions", 3)
          .set("topic.creation.default.replication.factor", 1)
          .set("topic.creation.default.cleanup.policy", "compact")
          .set("topic.partitioning", "key")
          .set("columns.exclude", "note")
          .set("transforms", "mask")
          .set("transforms.mask.type", "io.rowtide.smt.Mask")
          .set("transforms.mask.rules", "bag.email:hash")
          .set("transforms.mask.secret", "sixteen characters or more");
      pipeline.start();

      pipeline.await("the rows", () -> pipeline.target().rows("SELECT * FROM bag").size() == 3);
      assertThat(pipeline.target().rows("SELECT * FROM bag").toString()).doesNotContain("secret");
    }
  }

  static List<Route> logs() {
    return Route.withLakes(
        Source.local().stream().map(source -> new Route(source, Target.POSTGRES)).toList());
  }

  /** Each write keeps the count and the sum, so any other answer is half of a read. */
  @ParameterizedTest
  @MethodSource("logs")
  @Tag("long")
  void slowReadIsWholeUnderWritesAndHoldsUpNeitherTheLogNorDdl(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      Rows.create(source, 300);
      source.execute("CREATE TABLE busy AS SELECT id, 0 AS n FROM t", "DELETE FROM t WHERE id > 2");
      pipeline.sourceConnector().set("snapshot.max.rows.per.second", 200);
      try (Writers writers =
          new Writers(source, 1, Duration.ofMillis(20), KeylessContractIT::transfer)) {
        pipeline.start().awaitRecords("busy", 1);
        pipeline.sourceConnector().restart();
        writers.awaitMore(1);
        pipeline.await("a whole read", () -> isWhole(target));
        long first = target.number("SELECT max(_seq) FROM busy");
        source.execute("UPDATE t SET n = 7");
        pipeline.awaitMirrored("t");
        pipeline.await(
            "another",
            () -> isWhole(target) && target.number("SELECT max(_seq) FROM busy") > first);
      }

      int sent = pipeline.records("busy").size();
      pipeline
          .sourceConnector()
          .set("snapshot.max.rows.per.second", 1)
          .set("snapshot.version", 2)
          .start();
      pipeline.awaitRecords("busy", sent + 1);
      source.execute("TRUNCATE TABLE busy");
      pipeline.awaitMirrored("busy", "t");
    }
  }

  private static String transfer(Random random) {
    int id = 1 + random.nextInt(150);
    return "UPDATE busy SET n = n + CASE id WHEN %1$d THEN 1 ELSE -1 END WHERE id IN (%1$d, %2$d)"
        .formatted(id, id + 150);
  }

  private static boolean isWhole(Database target) {
    List<String> totals = target.rows("SELECT count(*), coalesce(sum(n), 0) FROM busy").get(0);
    if (!totals.equals(List.of("0", "0")) && !totals.equals(List.of("300", "0"))) {
      throw new IllegalStateException("A reader saw half of a read: " + totals);
    }
    return totals.get(0).equals("300");
  }

  /** PostgreSQL counts a session's writes at once only when that ends. */
  private static void write(Database source, String... statements) {
    try (Session session = source.open()) {
      session.execute(statements);
    }
  }

  private static String oneRow(Route route, String condition) {
    return route.source() == Source.POSTGRES
        ? "ctid = (SELECT ctid FROM bag WHERE %s LIMIT 1)".formatted(condition)
        : condition + " LIMIT 1";
  }
}
