package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Sql;
import io.rowtide.tests.fixture.Writers;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Polling alone keeps a mirror equal to a table whose writers move its cursor. Nothing can mend
 * what a poll misses: no comparison runs, which each test proves, and the lookback is the shortest.
 */
@ParameterizedClass
@MethodSource("routes")
class PollingContractIT extends PollingCase {
  enum Cursor {
    /** The time on the database's clock. */
    UPDATED_AT,
    /** The engine's row version, or where it has none, a number that the application raises. */
    VERSION
  }

  record CursorRoute(Source source, Cursor cursor) {}

  private static final int PAGE_ROWS = 4;

  /** More than the range of numbers that a first poll reads again. */
  private static final long VERSION_STEP = 100_000;

  /** So many heartbeats outlast the shortest lookback, and the time between two of its samples. */
  private static final int LOOKBACK_HEARTBEATS = 12;

  private final Cursor cursor;
  private final boolean serverNumbersWrites;
  private final AtomicLong version = new AtomicLong();

  /** A short run takes the two cursors in turn, and the engine's own version wherever it is. */
  static List<CursorRoute> routes() {
    List<Source> sources = List.of(Source.values());
    List<Cursor> cursors = List.of(Cursor.values());
    return Matrix.of(
        sources.stream()
            .flatMap(source -> cursors.stream().map(cursor -> new CursorRoute(source, cursor)))
            .toList(),
        route ->
            route.source().rowVersion().isPresent()
                || route.cursor() == cursors.get(sources.indexOf(route.source()) % cursors.size()));
  }

  PollingContractIT(CursorRoute route) {
    super(route.source(), Method.INCREMENTAL);
    cursor = route.cursor();
    serverNumbersWrites = cursor == Cursor.VERSION && kind.rowVersion().isPresent();
    capture
        .set("cursor.column", "changed")
        .set("compare.interval.ms", Duration.ofDays(1).toMillis())
        .set("lookback.ms", 1)
        .set("batch.rows", PAGE_ROWS);
  }

  /** Only a comparison or a second snapshot could have found that row 0 was deleted. */
  @AfterEach
  void nothingButPollingHasRun() {
    assertThat(mirroredIds("t")).contains("0");
    assertThat(snapshotsOf("t")).isOne();
  }

  @Test
  void insertsUpdatesAndTiesArriveOnceAcrossPagesAndRestarts(@TempDir Path folder) {
    capture.set("index.dir", folder.resolve("first"));
    startWithRows(2);

    // The rows of one statement tie, so each page ends within a tie. The first fills its pages.
    insert(source, 101, 100 + 3 * PAGE_ROWS);
    awaitEqual();
    insert(source, 11, 20);
    awaitEqual();
    update(source, "id BETWEEN 104 AND 112");
    awaitEqual();
    awaitSettled();

    // The cursor's order is now the reverse of the key's.
    capture.stop();
    insert(source, 201, 209);
    IntStream.of(20, 18, 16, 14, 12, 1).forEach(id -> update(source, "id = " + id));
    capture.resume();
    awaitEqual();
    awaitSettled();
    assertThat(ops("t"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(times(3, "r"), times(12 + 10 + 9, "c"), times(9 + 6, "u"))
                .flatMap(List::stream)
                .toList());

    // As on another worker, only the offset says where to go on.
    capture.stop();
    update(source, "id BETWEEN 11 AND 20");
    insert(source, 301, 301);
    capture.set("index.dir", folder.resolve("second")).start();
    awaitEqual();
  }

  @Test
  void aTransactionThatOutlastsTheLookbackAndARestartArrivesOnceItCommits() throws SQLException {
    startWithRows(2);
    try (Session late = source.open()) {
      late.connection().setAutoCommit(false);
      update(late, "id = 1");
      insert(late, 11, 11 + PAGE_ROWS);
      insert(source, 21, 21);
      if (!serverNumbersWrites) {
        // Polls stop short of a row version that is not committed, but pass any other cursor.
        awaitIds("t", 0, 1, 2, 21);
      }
      awaitHeartbeats(LOOKBACK_HEARTBEATS);
      capture.restart();
      awaitHeartbeats(2);
      late.connection().commit();
    }

    awaitEqual();
  }

  @Test
  @Tag("long")
  void writersThatRaceThePollsLoseNoChange() {
    int rows = 200;
    startWithRows(rows);
    try (Writers writers =
        new Writers(
            source,
            3,
            Duration.ofMillis(20),
            random -> {
              int first = 1 + random.nextInt(rows);
              return updateOf("id BETWEEN %d AND %d".formatted(first, first + PAGE_ROWS));
            })) {
      awaitHeartbeats(LOOKBACK_HEARTBEATS);
      writers.awaitMore(20);
    }

    awaitEqual();
  }

  /** Loads the rows from 0 to the last, and then deletes row 0 from the source. */
  private void startWithRows(int last) {
    String type = cursor == Cursor.UPDATED_AT ? kind.instant() : kind.rowVersion().orElse("bigint");
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int, changed %s)".formatted(type),
        "CREATE INDEX by_cursor ON t (changed, id)");
    insert(source, 0, last);
    startSettled("t");
    source.execute("DELETE FROM t WHERE id = 0");
  }

  private void insert(Sql session, int first, int last) {
    String stamp = serverNumbersWrites ? "DEFAULT" : nextCursor();
    session.execute(
        IntStream.rangeClosed(first, last)
            .mapToObj(id -> "(%d, 0, %s)".formatted(id, stamp))
            .collect(joining(", ", "INSERT INTO t VALUES ", "")));
  }

  private void update(Sql session, String condition) {
    session.execute(updateOf(condition));
  }

  private String updateOf(String condition) {
    return "UPDATE t SET n = n + 1%s WHERE %s"
        .formatted(serverNumbersWrites ? "" : ", changed = " + nextCursor(), condition);
  }

  private String nextCursor() {
    return cursor == Cursor.UPDATED_AT
        ? kind.now()
        : Long.toString(version.addAndGet(VERSION_STEP));
  }

  private void awaitEqual() {
    String rows = "SELECT id, n FROM t WHERE id > 0 ORDER BY id";
    pipeline.awaitAsserted(() -> assertThat(target.rows(rows)).isEqualTo(source.rows(rows)));
  }

  private static List<String> times(int count, String op) {
    return Collections.nCopies(count, op);
  }
}
