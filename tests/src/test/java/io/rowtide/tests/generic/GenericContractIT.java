package io.rowtide.tests.generic;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Table;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract of query capture, over databases that have no engine of Rowtide's. */
@ParameterizedClass
@MethodSource("io.rowtide.tests.generic.GenericKind#tested")
class GenericContractIT extends GenericCase {
  GenericContractIT(GenericKind kind) {
    super(kind);
  }

  @Test
  void everyModeFollowsInsertsUpdatesDeletesAndNewColumns() {
    run(
        "CREATE TABLE polled (id INT NOT NULL PRIMARY KEY, n INT)",
        "CREATE TABLE named (code VARCHAR(9) NOT NULL PRIMARY KEY, n INT)",
        "CREATE TABLE paired (n INT, b INT NOT NULL, a INT NOT NULL, PRIMARY KEY (a, b))",
        "CREATE TABLE unique_only (id INT NOT NULL UNIQUE, n INT UNIQUE)",
        "CREATE TABLE \"Odd \"\"one\" (\"select\" INT, n INT)");
    insert("polled", "1, 1", "2, 2", "3, 3", "4, NULL", "2147483647, 5");
    insert("named", "'a', 1", "'B', 2", "'b', 3", "'é', 4", "'Z', 5", "'', 6");
    insert("paired", "1, 2, 1", "2, 1, 2", "3, 1, 1", "4, 3, 1", "5, -1, 3");
    insert("unique_only", "1, 1", "2, NULL", "3, 3");
    insert("\"Odd \"\"one\"", "1, 1", "1, 1", "NULL, 2");
    capture
        .set("batch.rows", 2)
        .set(of("polled", "mode"), "incremental")
        .set(of("polled", "cursor.column"), "id")
        .set(of("polled", "poll.interval.ms"), 50)
        .set(of("Odd \"one", "mode"), "full_refresh");
    String[] tables = {"polled", "named", "paired", "unique_only", "Odd \"one"};
    pipeline.start().awaitMirrored(tables);

    for (String table : List.of("polled", "named", "paired", "unique_only", "\"Odd \"\"one\"")) {
      run(
          "DELETE FROM %s WHERE n = 1".formatted(table),
          "UPDATE %s SET n = 7 WHERE n = 3".formatted(table));
    }
    insert("polled", "6, 6");
    run("ALTER TABLE paired ADD note VARCHAR(9)", "UPDATE paired SET note = 'new' WHERE a = 1");
    pipeline.awaitMirrored(tables);
    assertThat(ops("named")).containsExactlyInAnyOrder("r", "r", "r", "r", "r", "r", "d", "u");

    run("DELETE FROM named", "CREATE TABLE later (id INT NOT NULL PRIMARY KEY)");
    insert("later", "1");
    pipeline.awaitMirrored("named", "later");
    assertVerified();
  }

  @Tag("long")
  @Test
  void viewsFiltersQueriesFlagsAndKeylessTablesAreCaptured() {
    String totals =
        "SELECT label, CAST(COUNT(*) AS INT) AS c, CAST(SUM(price) AS DECIMAL(12,2)) AS total FROM t GROUP BY label";
    run(
        "CREATE TABLE t (id INT NOT NULL PRIMARY KEY, n INT, label VARCHAR(9), price DECIMAL(8,2))",
        "CREATE VIEW doubled AS SELECT id, CAST(n * 2 AS INT) AS twice FROM t",
        "CREATE VIEW unasked AS SELECT n FROM t",
        "CREATE VIEW totals_oracle AS " + totals,
        "CREATE TABLE soft (id INT NOT NULL PRIMARY KEY, v INT, gone BOOLEAN)",
        "CREATE TABLE visits (id INT, page VARCHAR(9))");
    insert("t", "1, 1, 'a?', 1.5", "2, 2, 'b', 2", "3, 3, 'b', NULL");
    insert("soft", "1, 1, FALSE", "2, 2, NULL", "3, 3, TRUE");
    insert("visits", "1, 'a'", "1, 'a'", "2, 'b'");
    capture
        .set("tables", "%1$s.*, %1$s.doubled, report.totals".formatted(source.schema()))
        .set("mode", "incremental")
        .set("cursor.column", "id")
        .set("poll.interval.ms", 50)
        .set("batch.rows", 2)
        .set(of("t", "where"), quoted("n < 10 AND label <> '?' -- small ones"))
        .set(of("doubled", "key.columns"), "id")
        .set(of("visits", "keyless"), "append")
        .set("table.report.totals.query", quoted(totals) + ";\r\n")
        .set("table.report.totals.key.columns", "label")
        .set("table.report.totals.mode", "Compare")
        .set(of("soft", "deletes"), "soft")
        .set(of("soft", "deletes.column"), "gone")
        .set(of("soft", "cursor.column"), "v")
        .set(of("soft", "compare.interval.ms"), 0);
    Table[] equal = {
      Table.named("doubled"),
      Table.named("visits"),
      Table.named("totals_oracle").mirroredAs("totals")
    };
    pipeline.start().awaitMirrored("t");
    pipeline.awaitMirrored(equal);
    awaitColumn("SELECT id FROM soft ORDER BY 1", 1, 2);

    run(
        "UPDATE t SET n = 11 WHERE id = 2",
        "DELETE FROM t WHERE id = 1",
        "UPDATE soft SET gone = TRUE, v = 4 WHERE id = 1",
        "UPDATE soft SET gone = FALSE, v = 5 WHERE id = 3");
    insert("visits", "1, 'a'", "NULL, 'c'");
    pipeline.awaitMirrored(equal);
    awaitColumn("SELECT id FROM t ORDER BY 1", 3);
    awaitColumn("SELECT id FROM soft ORDER BY 1", 2, 3);
    assertThat(pipeline.topics().names()).doesNotContain(pipeline.topic("unasked"));
  }

  @Tag("long")
  @Test
  void rowsDeletedWhileStoppedOrWithoutTheIndexLeaveTheMirror(@TempDir Path folder) {
    run("CREATE TABLE t (id INT NOT NULL PRIMARY KEY)");
    insert("t", "1", "2", "3");
    capture.set("index.dir", folder.resolve("one"));
    pipeline.start().awaitMirrored("t");
    awaitSettled();

    capture.stop();
    run("DELETE FROM t WHERE id = 1");
    capture.resume();
    pipeline.awaitMirrored("t");
    assertThat(ops("t")).containsExactly("r", "r", "r", "d");

    capture.stop();
    run("DELETE FROM t WHERE id = 2");
    capture.set("index.dir", folder.resolve("other")).start();
    pipeline.awaitMirrored("t");
  }

  @Tag("long")
  @Test
  void aSnapshotOutlastsARestartOfTheTaskAndOfTheServer() {
    run(
        "CREATE TABLE digits (d INT)",
        "CREATE TABLE named (code VARCHAR(9) NOT NULL PRIMARY KEY)",
        "CREATE TABLE numbered (id INT NOT NULL PRIMARY KEY)");
    insert("digits", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    run(
        "INSERT INTO numbered SELECT a.d * 100 + b.d * 10 + c.d FROM digits a, digits b, digits c",
        "INSERT INTO named SELECT 'k' || id FROM numbered");
    capture
        .set("tables", source.schema() + ".n*")
        .set("batch.rows", 20)
        .set("snapshot.max.rows.per.second", 400);
    pipeline.start();

    for (String table : List.of("named", "numbered")) {
      pipeline.awaitRecords(table, 300);
      capture.restart();
    }
    // Firebird cannot bind its port again for minutes after it has stopped.
    if (kind == GenericKind.H2) {
      kind.engine.server().restart();
    }
    run(
        "DELETE FROM named WHERE code IN ('k1', 'k999')",
        "DELETE FROM numbered WHERE id IN (1, 999)");
    pipeline.awaitMirrored("named", "numbered");
  }

  @Tag("long")
  @Test
  void pollsBackfillsAndRangedRefreshesGoByATimeOrADay() {
    for (String table : List.of("filled", "daily", "dated")) {
      run(
          "CREATE TABLE %s (id INT NOT NULL PRIMARY KEY, at %s, n INT)"
              .formatted(table, table.equals("dated") ? "DATE" : "TIMESTAMP"));
    }
    for (String table : List.of("filled", "daily")) {
      insert(
          table,
          "1, '2022-12-31 23:59:59.999', 0",
          "2, '2023-01-01 00:00:00', 0",
          "3, '2023-03-12 02:30:00', 0",
          "4, '2023-12-31 23:59:59.999', 0",
          "5, '2024-01-01 00:00:00', 0",
          "6, '2025-01-01 10:00:00.25', 0");
    }
    insert("dated", "1, '2025-01-01', 0", "2, NULL, 0");
    capture
        .set("mode", "incremental")
        .set("cursor.column", "at")
        .set("poll.interval.ms", 50)
        .set("batch.rows", 2)
        .unset("compare.interval.ms")
        .set(of("daily", "mode"), "full-refresh")
        .set(of("daily", "schedule"), "manual")
        .set(of("daily", "run.request"), "first");
    pipeline.start().awaitMirrored("filled", "daily", "dated");
    awaitSettled();

    run(
        "UPDATE filled SET n = 1 WHERE id < 6",
        "UPDATE daily SET n = 1",
        "DELETE FROM daily WHERE id IN (1, 3)");
    capture
        .set("backfill.range", "2023-01-01, 2023-12-31")
        .set("backfill.chunk", "60d")
        .set("refresh.range", "2023-01-01,2023-12-31")
        .set(of("daily", "run.request"), "second")
        .start();
    awaitColumn("SELECT id FROM filled WHERE n = 1 ORDER BY 1", 2, 3, 4);
    awaitColumn("SELECT id FROM daily ORDER BY 1", 1, 2, 4, 5, 6);
    awaitColumn("SELECT id FROM daily WHERE n = 1 ORDER BY 1", 2, 4);

    insert("filled", "7, '2025-01-01 10:00:00.5', 0", "8, '2999-01-01 00:00:00', 0");
    insert("dated", "3, '2025-01-01', 0", "4, '2025-01-10', 0");
    awaitColumn("SELECT id FROM filled WHERE id > 6 ORDER BY 1", 7, 8);
    run("UPDATE filled SET n = 2, at = '2025-01-02 00:00:00' WHERE id = 1");
    awaitColumn("SELECT id FROM filled WHERE n = 2", 1);
    pipeline.awaitMirrored("dated");
  }

  @Tag("long")
  @Test
  void aKeyThatIsRepeatedOrNullHoldsItsTableUntilThatIsMended() {
    run(
        "CREATE TABLE twice (id INT, n INT)",
        "CREATE TABLE lacking (id INT, n INT)",
        "CREATE INDEX by_id ON lacking (id)",
        "CREATE TABLE sound (id INT, n INT)");
    insert("twice", "2, 1", "1, 2", "3, 3", "2, 4");
    insert("lacking", "1, 1", "2, 2", "3, 3", "NULL, 4");
    insert("sound", "1, 1");
    capture.set("key.columns", "id").set("batch.rows", 2).expectHeldTables();
    pipeline.start().awaitMirrored("sound");
    pipeline.awaitAsserted(
        () ->
            assertThat(capture.failure().orElse(""))
                .contains("two rows have the same key", "a row has NULL in its key"));

    run("DELETE FROM twice WHERE n = 4", "DELETE FROM lacking WHERE n = 4");
    pipeline.awaitMirrored("twice", "lacking");
  }

  @Tag("long")
  @Test
  void validationNamesEachFaultOnItsKey() {
    run("CREATE TABLE t (id INT NOT NULL PRIMARY KEY, at TIMESTAMP, label VARCHAR(9))");
    capture.set("mode", "incremental").set("cursor.column", "label");
    assertThat(problemOn("cursor.column")).contains("must be a timestamp, a date, an integer");

    capture.set("cursor.column", "at").set("where", "nope = 1");
    assertThat(problemOn("where")).containsIgnoringCase("nope");

    capture
        .unset("where")
        .set("tables", source.schema() + ".t, report.x")
        .set("table.report.x.query", quoted("SELECT t.nope FROM t"));
    assertThat(problemOn("table.report.x.query")).contains("nope");

    capture.unset("table.report.x.query").set("tables", source.schema() + ".u");
    assertThat(problemOn("tables")).contains("matches no table", source.schema() + ".");

    capture.set("tables", source.schema() + ".t");
    assertThat(capture.validate()).isEmpty();
    List<String> advice = capture.advice("cursor.column");
    assertThat(advice).hasSize(kind == GenericKind.DUCKDB ? 0 : 1);
    advice.forEach(
        text -> source.execute(text.substring(text.indexOf("CREATE INDEX"), text.length() - 1)));
    assertThat(capture.advice("cursor.column")).isEmpty();

    capture
        .set("connector.class", "io.rowtide.source.LogSourceConnector")
        .unset("mode")
        .unset("cursor.column");
    assertThat(problemOn("connection.url")).contains("QuerySourceConnector");
  }
}
