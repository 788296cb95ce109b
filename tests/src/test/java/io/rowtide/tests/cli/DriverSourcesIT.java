package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command over sources that have no engine of Rowtide's. */
class DriverSourcesIT {
  @TempDir Path folder;
  @AutoClose private final Database target = new Database(Servers.postgres(), "driver_target");

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "duckdb"})
  void plansRunsAndVerifies(String engine) throws Exception {
    Path file = folder.resolve("shop é.db");
    String url = "jdbc:%s:%s".formatted(engine, file);
    execute(
        url,
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, updated_at TIMESTAMP)",
        "INSERT INTO orders VALUES (1, '2024-01-01 10:00:00'), (2, '2024-01-02 10:00:00')",
        "CREATE TABLE countries (code TEXT PRIMARY KEY)",
        "INSERT INTO countries VALUES ('fr'), ('de')");
    write(
        engine + "://" + file,
        "{main.orders: {mode: incremental, update_key: updated_at}, main.countries: {mode: compare}}");

    assertThat(rowtide(0, "plan")).contains(url, "CREATE TABLE", "timestamp");
    assertThat(rowtide(0, "run", "--once")).contains("4 inserted");
    execute(url, "DELETE FROM orders WHERE id = 1", "INSERT INTO countries VALUES ('it')");
    assertThat(rowtide(0, "run", "--once")).contains("1 inserted, 0 updated, 1 deleted");
    assertThat(rowtide(0, "verify")).contains("Every mirror equals its source");

    write(url, "{main.orders: {mode: change-capture}}");
    assertThat(rowtide(2, "plan")).contains("incremental");
  }

  /** No read can go on from a text key here, and the second look must still find the row. */
  @Tag("long")
  @Test
  void verifyFindsARowThatIsMissingFarIntoATable() throws Exception {
    String url = "jdbc:duckdb:" + folder.resolve("shop.duckdb");
    execute(
        url,
        "CREATE TABLE t (code TEXT PRIMARY KEY)",
        "INSERT INTO t SELECT 'k' || n FROM range(100000, 250000) s(n)");
    write(url, "{main.t: {mode: compare}}");
    rowtide(0, "run", "--once");

    target.execute("DELETE FROM t WHERE code = 'k240000'");
    assertThat(rowtide(1, "verify", "--wait=2")).contains("code=k240000");
  }

  @Test
  void aFileIsNotMirroredIntoItself() throws Exception {
    String url = "jdbc:duckdb:" + folder.resolve("shop.duckdb");
    execute(url, "CREATE TABLE t (id INT PRIMARY KEY)");
    Files.writeString(
        folder.resolve("shop.yaml"),
        "{source: '%1$s', target: '%1$s', streams: {main.t: }}".formatted(url));

    assertThat(rowtide(2, "run", "--once")).contains("are one file");
  }

  @Test
  void duckDbRunsNoSecondStatement() throws Exception {
    String url = "jdbc:duckdb:" + folder.resolve("shop.duckdb");
    execute(url, "CREATE TABLE t (code TEXT PRIMARY KEY)");

    write(url, "{main.t: {mode: compare, where: 'true); SET threads = 1; SELECT (1'}}");
    assertThat(rowtide(2, "plan")).contains("not one valid query or condition");
    write(url, "{main.t: {mode: compare, where: \"code <> ';'\"}}");
    assertThat(rowtide(0, "plan")).contains("CREATE TABLE");
  }

  private void write(String source, String streams) throws IOException {
    Files.writeString(
        folder.resolve("shop.yaml"),
        "source: '%s'\ntarget: WAREHOUSE\nstreams: %s\n".formatted(source, streams));
  }

  private String rowtide(int code, String command, String... options) {
    return Outcome.of(
            Map.of("WAREHOUSE", Outcome.urlOf(target)),
            "",
            Stream.concat(Stream.of(command, folder.resolve("shop.yaml")), Stream.of(options))
                .toArray())
        .expect(code);
  }

  private static void execute(String url, String... statements) throws SQLException {
    try (Session session = new Session(DriverManager.getConnection(url))) {
      session.execute(statements);
    }
  }
}
