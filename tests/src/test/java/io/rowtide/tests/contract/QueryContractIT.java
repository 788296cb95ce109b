package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What query capture can be asked to read, and how it finds deletes, on every source. */
@ParameterizedClass
@MethodSource("routes")
class QueryContractIT extends PollingCase {
  static List<Route> routes() {
    return Route.withLakes(
        Matrix.of(Source.local(), kind -> kind != Source.MYSQL).stream()
            .map(kind -> new Route(kind, Target.POSTGRES, Method.INCREMENTAL))
            .toList());
  }

  QueryContractIT(Route route) {
    super(route.source(), route.method(), route.target());
  }

  @Test
  void viewsFiltersQueriesFlagsAndKeylessTablesAreCaptured() {
    String schema = source.schema();
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int, label varchar(9), price decimal(8,2))",
        "INSERT INTO t VALUES (1, 1, 'a?', 1.5), (2, 2, 'b', 2), (3, 3, 'b', NULL)",
        "CREATE VIEW doubled AS SELECT id, n * 2 AS twice FROM t",
        "CREATE VIEW unasked AS SELECT n FROM t",
        "CREATE TABLE soft (id int PRIMARY KEY, v int, gone boolean)",
        "INSERT INTO soft VALUES (1, 1, false), (2, 2, NULL), (3, 3, true)",
        "CREATE TABLE visits (id int, page varchar(9))",
        "INSERT INTO visits VALUES (1, 'a'), (1, 'a'), (2, 'b')");
    String totals =
        "SELECT label, count(*) AS c, sum(price) AS total, max(n) AS top FROM t GROUP BY label";
    source.execute("CREATE VIEW totals_oracle AS " + totals);
    readAsNewUser();
    capture
        .set("tables", "%1$s.*, %1$s.doubled, report.totals".formatted(schema))
        .set("batch.rows", 2)
        .set(of("t", "where"), "n < 10 AND label <> '?' -- small ones")
        .set(of("doubled", "key.columns"), "id")
        .set(of("visits", "keyless"), "append")
        .set("table.report.totals.query", totals + ";\r\n")
        .set("table.report.totals.key.columns", "label")
        .set("table.report.totals.mode", "Compare")
        .set(of("soft", "deletes"), "soft")
        .set(of("soft", "deletes.column"), "gone")
        .set(of("soft", "cursor.column"), "v")
        .set(of("soft", "compare.interval.ms"), 0);
    Table[] equal = {Table.named("doubled"), Table.named("totals_oracle").mirroredAs("totals")};
    pipeline.start().awaitMirrored("t", "visits");
    pipeline.awaitMirrored(equal);
    awaitIds("soft", 1, 2);

    source.execute(
        "UPDATE t SET n = 11 WHERE id = 2",
        "DELETE FROM t WHERE id = 1",
        "UPDATE soft SET gone = true, v = 4 WHERE id = 1",
        "UPDATE soft SET gone = false, v = 5 WHERE id = 3",
        "ALTER TABLE visits ADD tier int DEFAULT 4",
        "INSERT INTO visits VALUES (1, 'a', 4), (NULL, 'c', 4)");
    pipeline.awaitMirrored(equal);
    pipeline.awaitMirrored("visits");
    awaitIds("t", 3);
    awaitIds("soft", 2, 3);
    assertThat(pipeline.topics().names()).doesNotContain(pipeline.topic("unasked"));

    source.execute("DELETE FROM visits WHERE id = 2", "INSERT INTO visits VALUES (3, 'd', 4)");
    capture.set("snapshot.version", 2).start();
    pipeline.await("a second snapshot", () -> snapshotsOf("visits") == 2);
    source.execute("INSERT INTO visits VALUES (4, 'e', 4)");
    pipeline.awaitAsserted(
        () ->
            assertThat(target.column("SELECT page FROM visits ORDER BY 1"))
                .containsExactly("a", "a", "a", "b", "c", "d", "e"));
  }

  @Test
  void rowsDeletedWhileStoppedOrWithoutTheIndexLeaveTheMirror(@TempDir Path folder) {
    Rows.create(source, 5);
    capture.set("index.dir", folder.resolve("one"));
    startSettled("t");
    capture.stop();
    source.execute("DELETE FROM t WHERE id = 1");
    capture.resume();
    pipeline.awaitMirrored("t");
    assertThat(ops("t")).containsExactly("r", "r", "r", "r", "r", "d");

    capture.stop();
    source.execute("DELETE FROM t WHERE id = 2", "INSERT INTO t VALUES (6, 6)");
    capture.set("index.dir", folder.resolve("other")).start();
    pipeline.awaitMirrored("t");
    assertThat(snapshotsOf("t")).isEqualTo(2);

    // The first file knows nothing of row 6, so it must not be trusted again.
    capture.stop();
    source.execute("DELETE FROM t WHERE id = 6");
    capture.set("index.dir", folder.resolve("one")).start();
    pipeline.awaitMirrored("t");
  }

  @Test
  void anOffsetThatAStaleTaskStoredVouchesForNoIndex(@TempDir Path folder) {
    Rows.create(source, 5);
    capture.set("index.dir", folder.resolve("stale"));
    startSettled("t");
    capture.stop();
    ConnectorOffset stale = capture.offsets().get(0);
    source.execute("INSERT INTO t VALUES (6, 6)");
    capture.set("index.dir", folder.resolve("successor")).start();
    pipeline.awaitMirrored("t");
    capture.stop();

    capture.patchOffsets(stale);
    source.execute("DELETE FROM t WHERE id = 6");
    capture.set("index.dir", folder.resolve("stale")).start();

    pipeline.awaitMirrored("t");
  }

  @Test
  void backfillAndRangedRefreshTouchOnlyTheirRanges() {
    String rows =
        "VALUES (1, '2022-12-31 23:59:59', 0), (2, '2023-01-01', 0), (3, '2023-06-01', 0), (4, '2023-12-31 23:59:59', 0), (5, '2024-01-01', 0), (6, '2025-01-01', 0)";
    for (String table : List.of("filled", "daily")) {
      source.execute(
          "CREATE TABLE %s (id int PRIMARY KEY, at timestamp NULL, n int)".formatted(table),
          "INSERT INTO %s %s".formatted(table, rows));
    }
    capture
        .set("cursor.column", "at")
        .unset("compare.interval.ms")
        .set(of("daily", "mode"), "full-refresh")
        .set(of("daily", "schedule"), "manual")
        .set(of("daily", "run.request"), "first");
    startSettled("filled", "daily");

    source.execute(
        "UPDATE filled SET n = 1 WHERE id < 6",
        "UPDATE daily SET n = 1",
        "DELETE FROM daily WHERE id IN (1, 3)");
    capture
        .set("backfill.range", "2023-01-01, 2023-12-31")
        .set("backfill.chunk", "7d")
        .set("refresh.range", "2023-01-01,2023-12-31")
        .set(of("daily", "run.request"), "second")
        .start();
    pipeline.awaitAsserted(
        () ->
            assertThat(target.column("SELECT id FROM filled WHERE n = 1 ORDER BY 1"))
                .containsExactly("2", "3", "4"));
    awaitIds("daily", 1, 2, 4, 5, 6);
    assertThat(target.column("SELECT id FROM daily WHERE n = 1 ORDER BY 1"))
        .containsExactly("2", "4");

    // It is done once, and polls go on from their own watermark.
    awaitSettled();
    capture.restart();
    source.execute("INSERT INTO filled VALUES (7, '2025-01-02', 0)");
    awaitIds("filled", 1, 2, 3, 4, 5, 6, 7);
    assertThat(events("filled")).hasSize(6 + 3 + 1);
  }

  @Test
  void validationNamesEachFaultOnItsKey() {
    source.execute("CREATE TABLE t (id int PRIMARY KEY, at timestamp NULL, label varchar(9))");
    assertRefused("cursor.column", "label", "must be a timestamp, a date, an integer");
    assertRefused("cursor.column", "nope", "has no column 'nope'");
    assertRefused("cursor.column", "", "mode=compare");
    assertRefused("where", "nope = 1", "nope");
    assertRefused("backfill.range", "2023-01-01", "whole numbers");
    assertRefused("refresh.range", "1,2", "no effect without mode=full_refresh");
    assertRefused("schedule", "0 0 30 2 *", "never comes");
    assertRefused("table.report.x.query", "SELECT 1 AS id", "not in tables");
    capture.set("tables", source.schema() + ".t, report.x");
    assertRefused("table.report.x.query", "SELECT nope FROM t", "nope");
    capture.set("tables", source.schema() + ".t").set("cursor.column", "at");

    assertThat(capture.validate()).isEmpty();
    List<String> advice = capture.advice("cursor.column");
    assertThat(advice).singleElement().asString().contains("CREATE INDEX");
    runSqlOf(advice.get(0));
    assertThat(capture.advice("cursor.column")).isEmpty();
  }

  private void assertRefused(String key, String value, String words) {
    String usual = capture.config().get(key);
    capture.set(key, value);
    assertThat(problemOn(key)).contains(words);
    if (usual == null) {
      capture.unset(key);
    } else {
      capture.set(key, usual);
    }
  }
}
