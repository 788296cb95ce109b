package io.rowtide.tests.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Table;
import java.io.StringReader;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Changes that are hard to take from PostgreSQL's log. */
class LogIT extends PostgresCase {
  private static final String TOASTED =
      "CREATE TABLE t (id int PRIMARY KEY, n int, big text); ALTER TABLE t ALTER big SET STORAGE EXTERNAL";

  @ParameterizedTest
  @ValueSource(strings = {"DEFAULT", "FULL"})
  void largeValueSurvivesUpdatesThatDoNotTouchIt(String identity) {
    source.execute(
        TOASTED,
        "ALTER TABLE t REPLICA IDENTITY " + identity,
        "INSERT INTO t SELECT i, 0, repeat(i::text, 9000) FROM generate_series(1, 4) i");
    pipeline.start().awaitMirrored("t");

    source.execute(
        "UPDATE t SET n = 1 WHERE id = 1",
        "INSERT INTO t VALUES (5, 0, repeat('5', 9000)); UPDATE t SET n = 1 WHERE id = 5",
        "UPDATE t SET id = 20 WHERE id = 2",
        "UPDATE t SET id = 30 WHERE id = 3; UPDATE t SET n = 1 WHERE id = 30; UPDATE t SET id = 31 WHERE id = 30",
        "UPDATE t SET big = NULL WHERE id = 4");

    pipeline.awaitMirrored("t");
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  @Test
  void movedRowWaitsOutALockInsteadOfArrivingInPart() {
    source.execute(TOASTED, "INSERT INTO t VALUES (1, 0, repeat('x', 9000))");
    startSettled("t");
    stopCapture();
    source.execute("UPDATE t SET id = 2");
    try (Session ddl = source.open()) {
      ddl.execute("BEGIN", "ALTER TABLE t ALTER n SET NOT NULL");
      capture.resume();
      Set<String> attempts = new HashSet<>();
      pipeline.await(
          "a second attempt to read the row",
          () -> {
            attempts.addAll(
                source.column(
                    "SELECT query_start FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'"));
            return attempts.size() > 1;
          });
      ddl.execute("COMMIT");
    }

    pipeline.awaitMirrored("t");
    assertThat(events("t")).map(e -> e.path("op").asText()).containsExactly("r", "d", "c");
  }

  @Test
  void largeKeyThatIsStoredOutOfLineStillNamesItsRow() {
    source.execute(
        "CREATE TABLE t (id text PRIMARY KEY, n int)",
        "ALTER TABLE t ALTER id SET STORAGE EXTERNAL",
        "INSERT INTO t VALUES (repeat('k', 2400), 0)");
    pipeline.start().awaitMirrored("t");
    source.execute("UPDATE t SET n = 1");
    pipeline.awaitMirrored("t");
  }

  @Test
  void transactionsArriveInCommitOrderAcrossARestart() {
    source.execute(TABLE);
    startSettled("t");
    try (Session slow = source.open()) {
      slow.execute("BEGIN", "INSERT INTO t VALUES (1, 1)");
      source.execute("INSERT INTO t VALUES (2, 2)");
      pipeline.awaitMirrored("t");
      awaitSettled();
      capture.restart();
      slow.execute("COMMIT");
    }

    pipeline.awaitMirrored("t");
    assertThat(events("t")).map(e -> e.at("/after/id").asInt()).containsExactly(0, 2, 1);
  }

  @Test
  void rowsThatShareAnLsnAllArriveWhenStoppedMidway() throws Exception {
    source.execute(TABLE);
    capture.set("buffer.bytes", 1 << 20);
    startSettled("t");
    stopCapture();
    try (Session session = source.open()) {
      String lines = IntStream.range(0, 60_000).mapToObj(i -> i + "\t0\n").collect(joining());
      session
          .connection()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY t FROM STDIN", new StringReader(lines));
    }

    capture.resume();
    pipeline.await("the first rows", () -> target.number("SELECT count(*) FROM t") > 0);
    capture.restart();

    pipeline.awaitMirrored("t");
    assertThat(target.number("SELECT count(*) FROM t WHERE _op = 'I'")).isEqualTo(60_000);
  }

  @Test
  void rolledBackWorkNeverArrives() {
    source.execute(TABLE);
    pipeline.start().awaitMirrored("t");
    source.execute(
        "BEGIN; INSERT INTO t VALUES (1, 1); ROLLBACK",
        "BEGIN; SAVEPOINT s; INSERT INTO t VALUES (2, 2); ROLLBACK TO s; INSERT INTO t VALUES (3, 3); COMMIT");
    pipeline.awaitMirrored("t");
    assertThat(events("t")).map(e -> e.path("op").asText()).containsExactly("t", "c");
  }

  @Test
  void oneTruncateOfSeveralTablesReachesEach() {
    source.execute(
        TABLE,
        THREE_ROWS,
        "CREATE TABLE child (id int PRIMARY KEY REFERENCES t)",
        "INSERT INTO child VALUES (1)");
    pipeline.start().awaitMirrored("t", "child");
    source.execute("TRUNCATE t CASCADE", "INSERT INTO t VALUES (7, 7)");
    pipeline.awaitMirrored("t", "child");
  }

  @Test
  void generatedColumnIsCarriedOrRefusedUntilExcluded() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int, g int GENERATED ALWAYS AS (n * 2) STORED)",
        THREE_ROWS);
    boolean logged = source.number("SHOW server_version_num") >= 180_000;
    Table table = logged ? Table.named("t") : Table.named("t").without("g");
    if (!logged) {
      assertThat(problemOn("columns.exclude"))
          .contains("public.t", "column g is generated", "table.public.t.columns.exclude");
      capture.set("table.public.t.columns.exclude", "g");
    }
    pipeline.start().awaitMirrored(table);

    source.execute("UPDATE t SET n = 10 WHERE id = 1");

    pipeline.awaitMirrored(table);
    assertThat(events("t")).allMatch(event -> event.path("after").has("g") == logged);

    source.execute("ALTER TABLE t ALTER g DROP EXPRESSION");
    capture.unset("table.public.t.columns.exclude").start();
    pipeline.awaitMirrored("t");

    // From version 18 such a column is virtual, and before that it must be stored.
    source.execute(
        "ALTER TABLE t ADD late int GENERATED ALWAYS AS (n + 1)" + (logged ? "" : " STORED"));
    assertThat(capture.awaitHeldTables()).contains("public.t", "column late is generated");
    assertThat(source.update("UPDATE t SET n = 11")).isEqualTo(3);
    capture.set("table.public.t.columns.exclude", "late").start();
    pipeline.awaitMirrored(Table.named("t").without("late"));
  }

  @Test
  void oldEventsKeepTheColumnsOfTheirTime() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    stopCapture();
    source.execute(
        "INSERT INTO t VALUES (4, 4)",
        "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN price AS numeric(6, 2)",
        "ALTER TABLE t ADD m mood, ADD p price",
        "INSERT INTO t VALUES (5, 5, 'ok', 1.5)");
    capture.resume();

    pipeline.awaitMirrored("t");
    assertThat(events("t")).map(e -> e.path("after").size()).containsExactly(2, 2, 2, 2, 4);
  }

  @Test
  void changeLoggedWithoutItsKeyIsReplacedByASnapshotUnlessTheTaskIsToFail() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL CONSTRAINT other UNIQUE)", THREE_ROWS);
    startSettled("t");
    stopCapture();
    source.execute(
        "ALTER TABLE t REPLICA IDENTITY USING INDEX other",
        "UPDATE t SET id = 10 WHERE id = 1",
        "ALTER TABLE t REPLICA IDENTITY DEFAULT");
    capture.set("block.action", "fail").start();
    assertThat(capture.awaitFailure())
        .contains("public.t", "replica identity", "table.public.t.snapshot.version");
    capture.unset("block.action").start();
    pipeline.awaitMirrored("t");
  }

  @Test
  void oversizedRowHoldsItsTableAndArrivesOnceThereIsRoom() {
    source.execute("CREATE TABLE t (id int PRIMARY KEY, big text)");
    startSettled("t");
    source.execute(
        "INSERT INTO t VALUES (1, 'before'), (2, repeat('marker', 500000)), (3, 'after')");

    assertThat(capture.awaitHeldTables())
        .contains("max.request.size")
        .doesNotContain("markermarker");

    capture
        .set("producer.override.max.request.size", 8 << 20)
        .set("producer.override.compression.type", "lz4")
        .start();
    pipeline.awaitMirrored("t");
  }

  @Test
  void awkwardNamesStayNames() {
    source.execute(
        "CREATE SCHEMA \"a b\"",
        "CREATE TABLE \"a b\".\"Line\"\"Item?; --é\" (\"order\" int PRIMARY KEY, \"it's {fn} ?\" text)",
        "INSERT INTO \"a b\".\"Line\"\"Item?; --é\" VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    capture.set("tables", "A B.*").set("snapshot.chunk.rows", 2);
    pipeline.start().awaitMirrored("a b.Line\"Item?; --é");
    source.execute("UPDATE \"a b\".\"Line\"\"Item?; --é\" SET \"order\" = 9 WHERE \"order\" = 1");
    pipeline.awaitMirrored("a b.Line\"Item?; --é");
  }
}
