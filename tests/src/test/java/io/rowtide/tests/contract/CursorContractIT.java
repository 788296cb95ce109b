package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Session;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Polling by a cursor loses nothing. Comparisons are hourly here, so they cannot cover for it. */
@ParameterizedClass
@MethodSource("sources")
class CursorContractIT extends PollingCase {
  private final String time;

  static List<Source> sources() {
    return Matrix.of(Source.local(), kind -> kind != Source.MARIADB);
  }

  CursorContractIT(Source kind) {
    super(kind, Method.INCREMENTAL);
    time = postgres ? "timestamp(6)" : "datetime(6)";
    capture.set("cursor.column", "At").unset("compare.interval.ms");
  }

  @Test
  void tiesPrecisionZonesAndOutliersArriveOnceEach() {
    create("ties", time);
    create("fine", time);
    create("tokyo", time);
    create("zoned", postgres ? "timestamptz" : "timestamp(6) NULL");
    create("days", "date");
    create("counted", "bigint");
    insert("fine", 1, "'2024-05-01 10:00:00.000401'");
    insert("tokyo", 1, tokyoTime());
    insert("tokyo", 2, "'2999-01-01'");
    insert("zoned", 1, "current_timestamp(6)");
    insert("zoned", 2, postgres ? "'infinity'" : "'2037-01-01'");
    insert("days", 2, "'2024-05-01'");
    insert("counted", 1, "NULL");
    readAsNewUser();
    capture.set("batch.rows", 10);
    String[] tables = {"ties", "fine", "tokyo", "zoned", "days", "counted"};
    pipeline.start().awaitMirrored(tables);

    source.execute(
        IntStream.rangeClosed(11, 40)
            .mapToObj("(%s, '2024-05-01 10:00:00')"::formatted)
            .collect(joining(", ", "INSERT INTO ties VALUES ", "")));
    insert("counted", 2, "9223372036854775807");
    insert("counted", 3, "7");
    pipeline.awaitMirrored(tables);
    capture.restart();
    insert("ties", 1, "'2024-05-01 10:00:00'");
    insert("fine", 2, "'2024-05-01 10:00:00.000402'");
    insert("tokyo", 3, tokyoTime());
    insert("zoned", 3, "current_timestamp(6)");
    insert("days", 1, "'2024-05-01'");
    source.execute("UPDATE counted SET at = 8 WHERE id = 1");
    pipeline.awaitMirrored(tables);

    // No poll keeps a transaction open, so this does not wait.
    source.execute(
        postgres ? "SET lock_timeout = '20s'" : "SET lock_wait_timeout = 20",
        "ALTER TABLE fine ADD note int");
    pipeline.awaitMirrored("fine");
    awaitHeartbeats(2);
    assertThat(ops("ties")).hasSize(1 + 31).startsWith("t").containsOnly("t", "c");
    // One row is sent again, to show the new column.
    assertThat(ops("fine")).containsExactly("r", "c", "u");
    assertThat(ops("tokyo")).containsExactly("r", "r", "c");
    assertThat(ops("counted")).containsExactly("r", "c", "c", "u");
  }

  @Test
  void commitAfterALaterOneAndAfterTheLookbackStillArrives() {
    create("t", time);
    insert("t", 1, "'2024-05-01 10:00:00'");
    String user = readAsNewUser();
    if (!postgres) {
      source.execute("GRANT PROCESS ON *.* TO " + user);
    }
    capture.set("lookback.ms", 1);
    try (Session early = source.open();
        Session late = source.open()) {
      early.execute("BEGIN", "INSERT INTO t VALUES (2, '2001-01-01')");
      pipeline.start().awaitMirrored("t");
      late.execute("BEGIN", "INSERT INTO t VALUES (3, '2024-05-01 10:00:01')");
      early.execute("COMMIT");
      insert("t", 4, "'2024-05-01 11:00:00'");
      awaitIds("t", 1, 2, 4);
      // Twelve heartbeats outlast the lookback, which is never under two seconds.
      awaitHeartbeats(12);
      late.execute("COMMIT");
    }
    pipeline.awaitMirrored("t");
    assertThat(ops("t")).containsExactly("r", "c", "c", "c");
  }

  @Test
  void whatPollsCannotSeeArrivesAtTheNextComparison() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, at %s, a varchar(9), b varchar(9))".formatted(time),
        "INSERT INTO t VALUES (1, '2001-01-01', '1', '23'), (2, '2001-01-01', NULL, ''), (3, '2001-01-01', '', ''), (4, '2024-05-01', '', '')");
    readAsNewUser();
    capture.set("lookback.ms", 1).set("compare.interval.ms", 500);
    pipeline.start().awaitMirrored("t");
    try (Session unseen = source.open()) {
      unseen.execute("BEGIN", "INSERT INTO t VALUES (5, '2002-01-01', '', '')");
      source.execute(
          "UPDATE t SET a = '12', b = '3' WHERE id = 1",
          "UPDATE t SET a = '', b = NULL WHERE id = 2",
          "DELETE FROM t WHERE id = 3",
          "INSERT INTO t VALUES (6, NULL, '', '')");
      pipeline.awaitMirrored("t");
      unseen.execute("COMMIT");
    }
    pipeline.awaitMirrored("t");
    assertThat(ops("t")).containsExactlyInAnyOrder("r", "r", "r", "r", "u", "u", "d", "c", "c");
  }

  @Test
  void connectionsCutInTheMiddleOfAPollLoseNoRow() {
    source.execute(
        "CREATE TABLE t (id int, n int, PRIMARY KEY (id%s))".formatted(postgres ? "" : " DESC"),
        "INSERT INTO t VALUES (1, 1)");
    String user = readAsNewUser();
    capture.set("cursor.column", "id").set("batch.rows", 3);
    pipeline.start().awaitMirrored("t");
    source.execute(
        IntStream.rangeClosed(2, 900)
            .mapToObj("(%s, 0)"::formatted)
            .collect(joining(", ", "INSERT INTO t VALUES ", "")));
    pipeline.await("the poll to begin", () -> target.number("SELECT count(*) FROM t") > 1);
    List<String> cut =
        source.column(
            postgres
                ? "SELECT 'SELECT pg_terminate_backend(' || pid || ')' FROM pg_stat_activity WHERE usename = ?"
                : "SELECT concat('KILL ', id) FROM information_schema.processlist WHERE user = ? ORDER BY id DESC LIMIT 1",
            user);
    assertThat(cut).isNotEmpty();
    source.execute(cut.toArray(String[]::new));
    source.execute("INSERT INTO t VALUES (901, 0)");
    pipeline.awaitMirrored("t");
    assertThat(events("t")).hasSize(901);
  }

  private void create(String table, String cursorType) {
    source.execute("CREATE TABLE %s (id int PRIMARY KEY, at %s)".formatted(table, cursorType));
  }

  private void insert(String table, int id, String cursor) {
    source.execute("INSERT INTO %s VALUES (%s, %s)".formatted(table, id, cursor));
  }

  private String tokyoTime() {
    return postgres ? "now() AT TIME ZONE 'Asia/Tokyo'" : "convert_tz(now(6), '+00:00', '+09:00')";
  }
}
