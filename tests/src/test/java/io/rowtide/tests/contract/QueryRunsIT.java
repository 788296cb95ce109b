package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.StoredOffset;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When query capture runs, and what stops it. None of this depends on the engine. */
class QueryRunsIT extends PollingCase {
  QueryRunsIT() {
    super(Source.POSTGRES, Method.INCREMENTAL);
    capture.unset("poll.interval.ms");
  }

  @Test
  void cronFiresAndManualRunsOnlyWhenAsked() {
    for (String table : List.of("often", "asked", "yearly")) {
      source.execute(
          "CREATE TABLE %1$s (id int PRIMARY KEY); INSERT INTO %1$s VALUES (1)".formatted(table));
    }
    ZonedDateTime inHalfAYear = ZonedDateTime.now(ZoneOffset.UTC).plusMonths(6);
    capture
        .set("schedule", "Manual")
        .set("time.zone", "asia/tokyo")
        .set(of("often", "schedule"), "* * * * * *")
        .set(of("yearly", "schedule"), "0 0 1 %s *".formatted(inHalfAYear.getMonthValue()));
    pipeline.start().awaitMirrored("often");
    source.execute("INSERT INTO often VALUES (2)");
    pipeline.awaitMirrored("often");
    assertThat(pipeline.topics().names())
        .doesNotContain(pipeline.topic("asked"), pipeline.topic("yearly"));

    capture.patch("run.request", "1");
    pipeline.awaitMirrored("asked", "yearly");
    awaitSettled();
    source.execute("INSERT INTO asked VALUES (2); DELETE FROM asked WHERE id = 1");
    capture.restart();
    source.execute("INSERT INTO often VALUES (3)");
    pipeline.awaitMirrored("often");
    assertThat(ops("asked")).containsExactly("r");
    capture.patch(of("asked", "run.request"), "again");
    pipeline.awaitMirrored("asked");
  }

  @Test
  void pauseEndsOnAWholeBatchAndLeavesTheSourceAlone() {
    Rows.create(source, 20_000);
    capture.set("batch.rows", 7).unset("compare.interval.ms");
    pipeline.start().awaitRecords("t", 1);
    capture.pause();
    pipeline.await(
        "the source to be left alone",
        () ->
            source.number(
                    "SELECT count(*) FROM pg_stat_activity WHERE application_name = ? AND state = 'idle' AND query = 'ROLLBACK' AND state_change < now() - interval '1 s'",
                    "rowtide " + capture.name())
                == 1);
    assertThat(events("t").size()).isLessThan(20_000).matches(sent -> sent % 7 == 0);
    capture.set("batch.rows", 5000).start();
    pipeline.awaitMirrored("t");
  }

  @Test
  void largeTableWithNoIndexOnItsCursorIsRefusedWithTheSql() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, at timestamptz); UPDATE pg_class SET reltuples = 1e6 WHERE oid = 't'::regclass");
    capture.set("cursor.column", "at");
    runSqlOf(problemOn("cursor.column"));
    assertThat(capture.validate()).isEmpty();
  }

  @Test
  void viewWhoseKeyIsNullOrRepeatedIsHeldUntilItsRowsAreCorrected() {
    source.execute(
        TABLE,
        "INSERT INTO t VALUES (1, 1), (2, 2), (3, NULL)",
        "CREATE VIEW v AS SELECT * FROM t");
    capture.set("tables", "public.v").set("key.columns", "n").set("batch.rows", 1);
    pipeline.start();
    assertThat(capture.awaitHeldTables()).contains("public.v", "NULL in its key");
    source.execute("UPDATE t SET n = 2 WHERE id = 3");
    pipeline.await(
        "the next fault",
        () -> StoredOffset.faults(pipeline).toString().contains("two rows have the same key"));
    source.execute("UPDATE t SET n = 3 WHERE id = 3");
    awaitIds("v", 1, 2, 3);
    pipeline.await("the fault to go", () -> StoredOffset.faults(pipeline).isEmpty());
  }

  @Test
  void keyThatIsSpeltAnewKeepsItsRow() {
    source.execute(
        "CREATE TABLE t (id numeric PRIMARY KEY, n int); INSERT INTO t VALUES (1.0, 1), (2.50, 2)");
    capture.set("cursor.column", "n").set("poll.interval.ms", 50).unset("compare.interval.ms");
    pipeline.start().awaitMirrored("t");
    source.execute("UPDATE t SET id = 1.00, n = 3 WHERE id = 1");
    pipeline.awaitMirrored("t");
    source.execute("DELETE FROM t WHERE id = 2.5");
    capture.patch("run.request", "now");
    pipeline.awaitMirrored("t");
    assertThat(ops("t")).containsExactly("r", "r", "d", "c", "d");
  }

  @Test
  void keylessTableWhoseColumnIsRetypedIsHeldRatherThanAppendedAgain() {
    source.execute("CREATE TABLE t (id int, amount numeric(8,2)); INSERT INTO t VALUES (1, 1)");
    capture.set("keyless", "append");
    pipeline.start().awaitMirrored("t");
    source.execute("ALTER TABLE t ALTER amount TYPE numeric(12,4)");
    assertThat(capture.awaitHeldTables()).contains("public.t: it has no key", "retyped");
    assertThat(events("t")).hasSize(1);
  }

  @Test
  void connectorMovesToAnotherMethodWithANewSnapshotVersion() {
    Rows.create(source, 4);
    startSettled("t");
    int version = 1;
    for (String method : List.of("Trigger", "Log", "Query")) {
      capture.stop();
      source.execute("DELETE FROM t WHERE id = " + version);
      capture
          .unset("mode")
          .unset("cursor.column")
          .set("connector.class", "io.rowtide.source.%sSourceConnector".formatted(method));
      if (method.equals("Query")) {
        capture.set("mode", "compare");
      }
      capture.set("snapshot.version", ++version).start();
      pipeline.awaitMirrored("t");
      awaitSettled();
    }
  }

  @Test
  void offsetsOfAnotherDatabaseHoldEveryTableUntilItIsAllowed() {
    Rows.create(source, 3);
    startSettled("t");
    try (Database other = new Database(source.engine(), pipeline.prefix() + "_other")) {
      Rows.create(other, 1);
      capture.set(other.connectionConfig()).start();
      assertThat(capture.awaitHeldTables()).contains("another database", "snapshot.version");
      assertThat(mirroredIds("t")).hasSize(3);
      capture.set("snapshot.version", 2).start();
      awaitIds("t", 1);
      capture.stop();
    }
  }
}
