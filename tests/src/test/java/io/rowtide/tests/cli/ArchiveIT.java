package io.rowtide.tests.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rowtide.cli.Installation;
import io.rowtide.core.Version;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.examples.Expander;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as it is shipped: unpacked in an empty folder, with no cluster and no checkout. */
class ArchiveIT {
  @TempDir static Path unpacked;
  @TempDir Path folder;

  @AutoClose private final Database shop = new Database(Servers.postgres(), "archive_shop");
  private final StringBuilder printed = new StringBuilder();

  @BeforeAll
  static void unpack() throws Exception {
    new Expander()
        .expand(
            Installation.home().resolve("cli/target/rowtide-" + Version.CURRENT + ".zip"),
            unpacked);
  }

  @BeforeEach
  void fillShop() {
    shop.execute(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders AS SELECT n id, n * 1.5 amount FROM generate_series(1, 1000) n",
        "CREATE TABLE shop.events AS SELECT n id, now() updated_at, 'hush' ip_address FROM generate_series(1, 10) n",
        "ALTER TABLE shop.orders ADD PRIMARY KEY (id); ALTER TABLE shop.events ADD PRIMARY KEY (id)",
        "CREATE TABLE shop.secrets (id int PRIMARY KEY)");
  }

  @Test
  void runsResumesVerifiesAndRepairs() throws Exception {
    write("\uFEFF" + example().replace("\n", "\r\n").replace("change-capture", "Change-Capture"));
    assertThat(rowtide(0, "plan"))
        .contains("CREATE TABLE \"warehouse\".\"main\".\"orders\"")
        .doesNotContain("\"ip_address\" ");
    assertThat(folder.toFile().list()).containsExactly("shop.yaml");
    assertThat(rowtide(0, "run", "--once"))
        .contains("Caught up: 1,010 inserted, 0 updated, 0 deleted.");

    shop.execute(
        "INSERT INTO shop.orders VALUES (1001, 1); UPDATE shop.orders SET amount = 0 WHERE id <= 2",
        "DELETE FROM shop.orders WHERE id = 3; DELETE FROM shop.events WHERE id = 1");
    assertThat(rowtide(0, "run", "--once"))
        .contains("Caught up: 1 inserted, 2 updated, 2 deleted.");
    assertThat(rowtide(0, "verify")).contains("shop.orders -> main.orders: equal, 1,000 rows");

    inMirror(
        "UPDATE orders SET amount = '7' WHERE id = 17; DELETE FROM orders WHERE id = 18; INSERT INTO orders (id) VALUES (5000)");
    assertThat(rowtide(1, "verify", "--wait=0"))
        .contains("different  id=17, in amount", "missing    id=18", "extra      id=5000");
    assertThat(rowtide(0, "verify", "--wait=0", "--repair"))
        .endsWith("Every mirror equals its source.\n");

    String password = shop.login().password();
    assertThat(printed).doesNotContain(password);
    try (Stream<Path> files = Files.walk(folder.resolve(".rowtide"))) {
      assertThat(files.filter(Files::isRegularFile).toList())
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Files.readString(file, ISO_8859_1))
                      .as(file.toString())
                      .doesNotContain(password));
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"iceberg:lake", "file://lake"})
  void hasTheLibrariesOfALake(String target) throws Exception {
    write("source: SHOP\ntarget: %s\nstreams: {shop.orders: }".formatted(target));

    assertThat(rowtide(0, "run", "--once")).contains("Caught up: 1,000 inserted");
    assertThat(rowtide(0, "verify")).contains("equal, 1,000 rows");
    assertThat(folder.resolve("lake")).isNotEmptyDirectory();
  }

  @Tag("long")
  @Test
  void readsSqliteAndAnyDatabaseWhoseDriverIsAdded() throws Exception {
    for (String scheme : List.of("jdbc:sqlite:", "jdbc:h2:")) {
      try (Connection source =
          java.sql.DriverManager.getConnection(scheme + folder.resolve("old"))) {
        io.rowtide.core.jdbc.Sql.execute(source, "CREATE TABLE t AS SELECT CAST(1 AS INT) AS id");
      }
    }
    write("{name: a, source: 'sqlite://old', target: 'jdbc:duckdb:a.duckdb', streams: {main.t: }}");
    assertThat(rowtide(0, "run", "--once")).contains("1 inserted");

    write(
        "{name: b, source: 'jdbc:h2:./old', target: 'jdbc:duckdb:b.duckdb', streams: {public.t: {where: id = 1}}}");
    assertThat(rowtide(2, "plan")).contains("no driver", "drivers folder");
    Path drivers =
        Files.createDirectory(unpacked.resolve("rowtide-" + Version.CURRENT + "/drivers"));
    Files.copy(Installation.jarOf("org.h2.Driver").orElseThrow(), drivers.resolve("h2.jar"));
    assertThat(rowtide(0, "run", "--once")).contains("1 inserted");
    rowtide(0, "verify");
  }

  @Tag("long")
  @Test
  void runsChosenStreamsWithTheirHooksAndTearsDown() throws Exception {
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer listener =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    listener.createContext(
        "/",
        exchange -> {
          requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(204, -1);
        });
    listener.start();
    write(
        example()
            + """
              shop.audited:
                mode: trigger
                hooks:
                  pre: [{type: query, connection: SHOP, query: "INSERT INTO shop.audited SELECT count(*) FROM shop.audited"}]
                  post:
                    - {type: query, id: seen, query: "SELECT count(*) AS n FROM {object.full_name}"}
                    - {type: check, check: "state.seen.result[0].n < most", vars: {most: 2}, failure_message: "{stream.name} has {state.seen.result[0].n}"}
            hooks:
              end: [{type: http, method: post, url: "http://127.0.0.1:%s/", payload: {text: "{run.status} {run.total_rows}"}}]
            """
                .formatted(listener.getAddress().getPort()));
    shop.execute(
        "CREATE TABLE shop.audited (id int PRIMARY KEY)",
        "CREATE TABLE shop.later AS SELECT 1 id; ALTER TABLE shop.later ADD PRIMARY KEY (id)");
    try {
      assertThat(rowtide(0, "run", "--once", "--streams=orders,shop.audited"))
          .contains("Caught up: 1,001 inserted");
      assertThat(rowtide(1, "verify"))
          .contains(
              "The mirror main.events does not exist.", "The mirror main.later does not exist.");
      shop.execute("DELETE FROM shop.orders WHERE id = 1");
      assertThat(rowtide(0, "run", "--once", "--streams=later,events"))
          .contains("Caught up: 11 inserted, 0 updated, 0 deleted");
      assertThat(rowtide(0, "run", "--once", "--streams=orders"))
          .contains("Caught up: 0 inserted, 0 updated, 1 deleted");
      assertThat(rowtide(2, "run", "--once"))
          .contains(
              "shop.yaml, line %s: the hook failed: shop.audited has 2"
                  .formatted(example().lines().count() + 7));
      assertThat(requests)
          .startsWith("{\"text\":\"success 1001\"}")
          .last()
          .asString()
          .contains("error");
    } finally {
      listener.stop(0);
    }
    rowtide(0, "verify");

    write(example().replace("shop.secrets", "shop.audited"));
    inMirror("DROP TABLE orders");
    assertThat(rowtide(0, "run", "--once", "--streams=orders"))
        .as("a mirror that is gone")
        .contains("Caught up: 999 inserted");

    assertThat(rowtide(0, "teardown", "--yes"))
        .contains("the slot rowtide_shop_log", "the publication");
    assertThat(
            shop.value(
                "SELECT (SELECT count(*) FROM pg_publication) + (SELECT count(*) FROM pg_trigger) + (SELECT count(*) FROM pg_replication_slots WHERE database = current_database())"))
        .isEqualTo("0");
    assertThat(folder.resolve(".rowtide/shop")).doesNotExist();
    write(example());
    shop.execute("DELETE FROM shop.orders WHERE id = 2");
    rowtide(0, "run", "--once", "--streams=orders");
    rowtide(0, "verify", "--streams=orders");
  }

  @Tag("long")
  @Test
  void followsUntilItIsStoppedAndGoesOnAfterBeingKilled() throws Exception {
    write(example());
    Path log = folder.resolve("output");
    for (boolean kills : List.of(false, true)) {
      Process run = command("run").redirectOutput(log.toFile()).start();
      shop.execute("UPDATE shop.orders SET amount = amount + 1");
      Wait.until(
          "the run to catch up", () -> Files.readString(log).contains("2 of 2 tables caught up"));
      assertThat(rowtide(2, "run", "--once")).contains("Another rowtide command is using");
      String rest =
          Pattern.compile("http://127[\\d.:]+")
              .matcher(Files.readString(folder.resolve(".rowtide/shop/worker")))
              .results()
              .findFirst()
              .orElseThrow()
              .group();
      assertThat(rowtide(2, "status", "--connect=" + rest)).contains("refused the login (401)");
      assertThat(run.descendants()).isEmpty();
      if (!kills) {
        run.destroy();
        run.waitFor();
      } else {
        run.destroyForcibly().waitFor();
        shop.execute("DELETE FROM shop.orders WHERE id = 1");
        rowtide(0, "run", "--once");
      }
    }
    rowtide(0, "verify");
  }

  private static String example() throws IOException {
    return Files.readString(Installation.home().resolve("config-examples/shop.yaml"));
  }

  private void write(String text) throws IOException {
    Files.writeString(folder.resolve("shop.yaml"), text);
  }

  private void inMirror(String sql) throws SQLException {
    try (Connection mirror =
        java.sql.DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"))) {
      io.rowtide.core.jdbc.Sql.execute(mirror, sql);
    }
  }

  private ProcessBuilder command(String name, String... options) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "sh",
                unpacked.resolve("rowtide-" + Version.CURRENT + "/bin/rowtide").toString(),
                name,
                "shop.yaml"));
    words.addAll(List.of(options));
    ProcessBuilder command =
        new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true);
    command.environment().put("SHOP", Outcome.urlOf(shop));
    command.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    return command;
  }

  private String rowtide(int code, String name, String... options) throws Exception {
    Path output = Files.createTempFile(unpacked, "output", "");
    Process process = command(name, options).redirectOutput(output.toFile()).start();
    if (!process.waitFor(3, TimeUnit.MINUTES)) {
      process.destroy();
    }
    printed.append(Files.readString(output));
    return new Outcome(process.waitFor(), Files.readString(output)).expect(code);
  }
}
