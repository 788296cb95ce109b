package io.rowtide.tests.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.StoredOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes that are hard to take from a binlog. */
@ParameterizedClass
@EnumSource(Flavor.class)
class BinlogIT extends BinlogCase {
  BinlogIT(Flavor flavor) {
    super(flavor, flavor.shared());
  }

  @Test
  void oldEventsKeepTheColumnsAndLabelsOfTheirTime() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, e enum('lo','a,b'), long_text text)",
        "INSERT INTO t VALUES (1, 'lo', 'x')");
    source.execute(
        flavor.pick("CREATE INDEX f ON t ((id + 1))", "CREATE UNIQUE INDEX f ON t (long_text)"));
    startSettled("t");
    capture.stop();
    source.execute(
        "INSERT INTO t VALUES (2, 'a,b', 'y')",
        "TRUNCATE t",
        "INSERT INTO t VALUES (3, 'a,b', 'y')",
        "ALTER TABLE t ADD z int FIRST, MODIFY e enum('a,b','new','lo')",
        "INSERT INTO t VALUES (9, 4, 'lo', 'z')");
    capture.resume();

    pipeline.awaitMirrored("t");
    assertThat(events("t"))
        .filteredOn(e -> e.path("op").asText().equals("c"))
        .map(e -> e.at("/after/e").asText())
        .containsExactly("a,b", "a,b", "lo");
  }

  @Test
  void sessionThatLogsMinimalRowsUpdatesAndDeletesButCannotInsertInPart() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int, m int DEFAULT 7)",
        "INSERT INTO t (id, n) VALUES (1, 1), (2, 2)");
    startSettled("t");
    inSession(
        "SET binlog_row_image = MINIMAL",
        "UPDATE t SET n = 5 WHERE id = 1",
        "DELETE FROM t WHERE id = 2");
    pipeline.awaitMirrored("t");

    inSession("SET binlog_row_image = MINIMAL", "INSERT INTO t (id) VALUES (3)");

    pipeline.awaitMirrored("t");
    awaitSettled();
    assertThat(StoredOffset.faults(pipeline)).as("after a first time").isEmpty();

    assertThat(
            recur(
                "SET binlog_row_image = MINIMAL",
                "DELETE FROM t WHERE id = 4",
                "INSERT INTO t (id) VALUES (4)"))
        .contains(source.name() + ".t", "binlog_row_image = FULL");
    pipeline.awaitMirrored("t");
    pipeline.await("the fault to go", () -> StoredOffset.faults(pipeline).isEmpty());
  }

  @Test
  void writeThatIsLoggedAsSqlHasItsTableOrItsNeighboursReadAgain() {
    source.execute(
        TABLE,
        THREE_ROWS,
        "CREATE TABLE other (n int)",
        "CREATE TRIGGER g AFTER INSERT ON other FOR EACH ROW UPDATE t SET n = NEW.n");
    capture.set("tables", source.name() + ".t").set("compare.interval.ms", 1);
    startSettled("t");
    inSession("SET binlog_format = STATEMENT", "INSERT INTO other VALUES (8)");
    pipeline.awaitMirrored("t");
    awaitSettled();

    inSession("SET binlog_format = STATEMENT", "UPDATE t SET n = 424242");

    pipeline.awaitMirrored("t");
    assertThat(recur("SET binlog_format = STATEMENT", "UPDATE t SET n = n + 424242 DIV 424242"))
        .contains(source.name() + ".t", "binlog_format = ROW")
        .doesNotContain("424242");
    pipeline.awaitMirrored("t");
  }

  @Test
  void jsonEditedInPlaceArrivesWholeOrStopsTheTask() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, j json)",
        "INSERT INTO t VALUES (1, '{\"a\": \"a long enough value\", \"b\": 2, \"c\": [3]}')");
    capture.set("block.action", "fail").start();
    awaitSettled();
    source.execute("UPDATE t SET j = JSON_REMOVE(j, '$.b')");
    assertThat(pipeline.awaitRecords("t", 2).get(1).value().at("/after/j").asText())
        .isEqualTo(source.value("SELECT j FROM t"));

    if (flavor == Flavor.MYSQL) {
      inSession(
          "SET binlog_row_value_options = PARTIAL_JSON", "UPDATE t SET j = JSON_REMOVE(j, '$.c')");
      assertThat(capture.awaitFailure())
          .contains(source.name() + ".t", "binlog_row_value_options", "snapshot.version");
      assertThat(capture.status().orElseThrow().showsHeldTables()).isFalse();
    }
  }

  @Test
  void revokedGrantHoldsItsTableAndADroppedOneLeaves() {
    source.execute(TABLE, THREE_ROWS, "CREATE TABLE other LIKE t", "CREATE TABLE gone LIKE t");
    String user = loginAsNewUser("");
    source.execute("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
    Stream.of("t", "other", "gone")
        .forEach(table -> source.execute("GRANT SELECT ON %s TO %s".formatted(table, user)));
    startSettled("t", "other", "gone");

    source.execute("DROP TABLE gone", "REVOKE SELECT ON t FROM " + user);
    String trace = capture.awaitHeldTables();
    assertThat(trace).contains(source.name() + ".t").doesNotContain(".gone");
    source.execute("DELETE FROM t WHERE id = 1", "INSERT INTO other VALUES (1, 1)");
    pipeline.awaitMirrored("other");

    runSqlOf(trace);
    pipeline.awaitMirrored("t");
  }

  @Test
  @Tag("long")
  void revokedTableWithTheOnlyExcludedColumnIsHeldAloneByATaskWithNoOffset() {
    source.execute(TABLE, "CREATE TABLE users (id int PRIMARY KEY, ssn text)");
    source.execute("INSERT INTO users VALUES (1, 'marker')");
    String user = loginAsNewUser("");
    source.execute("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
    source.execute("GRANT SELECT ON t TO " + user, "GRANT SELECT ON users TO " + user);
    capture.set("tables", "%1$s.t, %1$s.users".formatted(source.name()));
    capture.set("columns.exclude", "ssn").expectHeldTables();
    startSettled("t");
    capture.stop();
    capture.deleteOffsets();

    source.execute("REVOKE SELECT ON users FROM " + user, THREE_ROWS);
    capture.resume();
    pipeline.awaitMirrored("t");

    source.execute(
        "ALTER TABLE users RENAME COLUMN ssn TO tax", "GRANT SELECT ON users TO " + user);
    pipeline.await("a doubt", () -> StoredOffset.faults(pipeline).toString().contains("renamed"));
    source.execute("ALTER TABLE users RENAME COLUMN tax TO ssn", "UPDATE users SET id = 2");
    pipeline.await("the table", () -> target.column("SELECT id FROM users").equals(List.of("2")));
    assertThat(pipeline.records("users").toString()).doesNotContain("marker");
  }

  @Test
  void xaTransactionArrivesOnlyWhenItCommits() {
    source.execute(TABLE);
    startSettled("t");
    inSession(
        "XA START 'undone'",
        "INSERT INTO t VALUES (1, 1)",
        "XA END 'undone'",
        "XA PREPARE 'undone'",
        "XA ROLLBACK 'undone'");
    try (Session slow = source.open()) {
      slow.execute(
          "XA START 'slow'", "INSERT INTO t VALUES (2, 2)", "XA END 'slow'", "XA PREPARE 'slow'");
      inSession(
          "XA START 'quick'",
          "INSERT INTO t VALUES (3, 3)",
          "XA END 'quick'",
          "XA COMMIT 'quick' ONE PHASE");
      slow.execute("XA COMMIT 'slow'");
      pipeline.awaitMirrored("t");
      assertThat(events("t")).map(e -> e.at("/after/id").asInt()).containsExactly(0, 3, 2);

      slow.execute(
          "XA START 'old'", "INSERT INTO t VALUES (4, 4)", "XA END 'old'", "XA PREPARE 'old'");
      awaitSettled();
      capture.restart();
      slow.execute("XA COMMIT 'old'");
    }
    pipeline.awaitMirrored("t");
  }

  @Test
  void rowsThatAreLoggedAndThenRolledBackLeaveTheMirror() {
    source.execute(TABLE, "CREATE TABLE loose (n int) ENGINE = MyISAM");
    capture.set("tables", source.name() + ".t");
    startSettled("t");
    inSession(
        "INSERT INTO loose VALUES (0)",
        "BEGIN",
        "INSERT INTO t VALUES (1, 1)",
        "SAVEPOINT s",
        "INSERT INTO t VALUES (2, 2)",
        flavor.pick("DO 0", "INSERT INTO loose VALUES (1)"),
        "ROLLBACK TO s",
        "INSERT INTO t VALUES (3, 3)",
        "COMMIT");
    awaitSettled();
    pipeline.awaitMirrored("t");
  }

  @Test
  void transactionIsResumedFromItsStartAndNothingRepeats() {
    source.execute(TABLE);
    capture.set("buffer.bytes", 1 << 20);
    startSettled("t");
    source.execute(
        IntStream.range(0, 20_000)
            .mapToObj(i -> "(" + i + ", 0)")
            .collect(joining(",", "INSERT INTO t VALUES ", "")));
    pipeline.await("the first rows", () -> target.number("SELECT count(*) FROM t") > 0);
    capture.restart();
    pipeline.await(
        "the rest", () -> target.number("SELECT count(*) FROM t WHERE _op = 'I'") == 20_000);

    source.execute("DELETE FROM t WHERE id > 0");
    pipeline.await("the first deletes", () -> target.number("SELECT count(*) FROM t") < 20_000);
    source
        .column("SELECT id FROM information_schema.PROCESSLIST WHERE command LIKE 'Binlog Dump%'")
        .forEach(id -> source.execute("KILL " + id));

    pipeline.awaitMirrored("t");
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  @Test
  void anotherKindOfGtidIsResumedExactly() {
    source.execute(TABLE);
    startSettled("t");
    boolean tags = flavor == Flavor.MYSQL && !source.value("SELECT VERSION()").startsWith("8.0");
    String other =
        tags ? "SET gtid_next = 'AUTOMATIC:batch'" : flavor.pick("DO 0", "SET server_id = 77");
    inSession(other, "INSERT INTO t VALUES (1, 1)");
    source.execute("INSERT INTO t VALUES (2, 2)");
    awaitSettled();
    capture.stop();
    inSession(other, "INSERT INTO t VALUES (3, 3)");
    capture.resume();

    pipeline.awaitMirrored("t");
    assertThat(events("t")).map(e -> e.at("/after/id").asInt()).containsExactly(0, 1, 2, 3);
  }

  @Test
  void twoConnectorsShareAServerUnlessTheyShareAnIdOrAPrefix() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    try (Pipeline second = new Pipeline(source.engine(), Servers.postgres())) {
      second.source().execute(TABLE, THREE_ROWS);
      second.sourceConnector().set("topic.prefix", pipeline.prefix());
      assertThat(second.sourceConnector().validate()).containsOnlyKeys("topic.prefix");
      assertThat(capture.validate()).isEmpty();

      second.sourceConnector().set("topic.prefix", second.prefix()).set("server.id", 4242);
      second.start().awaitMirrored("t");
      source.execute("DELETE FROM t WHERE id = 1");
      pipeline.awaitMirrored("t");

      capture.set("server.id", 4242).start();
      assertThat(second.sourceConnector().awaitFailure()).contains("4242", "server.id");
    }
  }
}
