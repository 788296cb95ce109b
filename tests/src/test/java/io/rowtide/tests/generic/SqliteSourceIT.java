package io.rowtide.tests.generic;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What is SQLite's own: a file that another process writes, in which any column holds any value.
 */
class SqliteSourceIT extends GenericCase {
  SqliteSourceIT() {
    super(GenericKind.SQLITE);
  }

  @Test
  void aWorkerOpensOnlyFilesThatAreThereAndThatItsOperatorAllows() throws IOException {
    Path file = DriverEngine.Sqlite.file(source.name());
    assertThat(problemOn("connection.url")).contains("there is no file");
    assertThat(file).doesNotExist();

    run("CREATE TABLE t (id INTEGER PRIMARY KEY)");
    Path outside =
        Files.createTempFile(Installation.home().resolve("tests/target"), "outside", ".db");
    Files.copy(file, outside, StandardCopyOption.REPLACE_EXISTING);
    Path link = Files.createSymbolicLink(Path.of(file + ".link"), outside);
    for (Path path :
        List.of(outside, link, file.getParent().resolve(file.getParent().relativize(outside)))) {
      capture.set("connection.url", "jdbc:sqlite:" + path);
      assertThat(problemOn("connection.url")).contains("ROWTIDE_ALLOWED_FOLDERS");
    }
    capture.set("connection.url", "jdbc:sqlite:" + file + "?enable_load_extension=true");
    assertThat(problemOn("connection.url")).contains("with no options");
    capture.set("connection.url", "jdbc:db2://127.0.0.1:1/shop:password=hush;");
    assertThat(problemOn("connection.url"))
        .contains("no driver", "lib folder")
        .doesNotContain("hush");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"DELETE", "WAL"})
  void aWriterThatWaitsForNoLockNeverFailsAndTheMirrorConverges(String journal) {
    source.execute(
        "PRAGMA journal_mode = " + journal,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, n INT)",
        "INSERT INTO t WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 20000) SELECT n, 0 FROM s",
        "CREATE TABLE bag AS SELECT n FROM t LIMIT 500");
    capture
        .set("compare.interval.ms", 20)
        .set("batch.rows", 1000)
        .set(of("bag", "mode"), "full_refresh");
    pipeline.start().awaitMirrored("t", "bag");

    Random random = new Random(1);
    try (Session writer = source.open()) {
      writer.execute("PRAGMA busy_timeout = 0", "PRAGMA synchronous = OFF");
      pipeline.await(
          "a change to arrive amid writes",
          () -> {
            for (int i = 0; i < 100; i++) {
              int id = random.nextInt(20_000);
              writer.execute(
                  "UPDATE t SET n = n + 1 WHERE id IN (1, %d)".formatted(id),
                  "DELETE FROM t WHERE id = %d".formatted(id + 2),
                  "INSERT INTO bag VALUES (%d)".formatted(id));
            }
            return target.number("SELECT n FROM t WHERE id = 1") > 1500;
          });
    }
    pipeline.awaitMirrored("t", "bag");
  }

  @Tag("long")
  @Test
  void aValueOfAnotherTypeHoldsItsTableAndAReplacedFileIsFollowed() throws IOException {
    run(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, n INT)",
        "CREATE TABLE other (id INTEGER PRIMARY KEY)");
    insert("t", "1, 1", "2, 2");
    pipeline.start().awaitMirrored("t", "other");
    Path file = DriverEngine.Sqlite.file(source.name());
    Path copy = Files.copy(file, Path.of(file + ".copy"));

    insert("t", "3, 'hush'");
    assertThat(capture.awaitHeldTables())
        .contains("column n", "CAST(\"n\" AS TEXT)")
        .doesNotContain("hush");
    insert("other", "1");
    pipeline.awaitMirrored("other");
    run("UPDATE t SET n = 3 WHERE id = 3");
    pipeline.awaitMirrored("t");

    Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
    awaitColumn("SELECT id FROM t ORDER BY 1", 1, 2);
  }

  @Tag("long")
  @Test
  void pollsFindTimesInEachFormThatSqliteTakes() {
    run("CREATE TABLE t (id INTEGER PRIMARY KEY, at DATETIME)", "CREATE INDEX by_time ON t (at)");
    insert("t", "1, '2024-01-10T09:00:00Z'");
    capture
        .set("mode", "incremental")
        .set("cursor.column", "at")
        .set("poll.interval.ms", 50)
        .set("lookback.ms", 0)
        .unset("compare.interval.ms");
    pipeline.start().awaitMirrored("t");

    int id = 2;
    for (String time :
        List.of(
            "2024-01-10 10:00",
            "2024-01-10 10:00:00.5+00:00",
            "2024-01-10T10:00:01Z",
            "2024-01-10 11:00:00",
            "2024-01-20")) {
      insert("t", "%d, '%s'".formatted(id++, time));
      pipeline.awaitMirrored("t");
    }
  }
}
