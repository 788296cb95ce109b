package io.rowtide.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.console.ConsoleServer;
import io.rowtide.console.access.AccessControl;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.tests.cli.Outcome;
import io.rowtide.tests.fixture.NotRun;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.server.RestorablePostgresServer;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * This build goes on from what each release has stored, with no snapshot: offsets, a slot, unread
 * events, ledgers, a shadow table, a query index, and the folders of run and the console.
 */
class ReleaseUpgradeIT {
  @TempDir Path folder;

  static List<Path> releases() throws IOException {
    try (Stream<Path> archives = Files.list(Installation.home().resolve(StoredState.ARCHIVES))) {
      return archives.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  @Timeout(240)
  void goesOnWithNoSnapshot(Path archive) throws Exception {
    upgrade(archive, 1);
  }

  /** The second run opens what the first has made of the release's state. */
  @Tag("long")
  @ParameterizedTest
  @MethodSource("releases")
  @Timeout(240)
  void goesOnAfterARestartToo(Path archive) throws Exception {
    upgrade(archive, 2);
  }

  private void upgrade(Path archive, int runs) throws Exception {
    StoredState state = new StoredState(folder);
    state.unpack(archive);
    try (var postgres = (RestorablePostgresServer) Servers.privatePostgres(Map.of()).server()) {
      requireSameServers(state, postgres);
      postgres.restore(state.postgres());
      Map<String, Long> untouched = seqsOfFirstRows(postgres);
      RecordRelease.change(postgres, 3);

      Map<String, String> environment = StoredState.environment(postgres);
      assertThat(Outcome.of(environment, "", "run", state.file(), "--once").expect(0))
          .as("two rounds of changes to seven tables, and an earlier one that two have yet to read")
          .contains("Caught up: 16 inserted, 16 updated, 16 deleted.");
      assertThat(state.run().resolve("kafka")).doesNotExist();
      for (int run = 1; run < runs; run++) {
        RecordRelease.change(postgres, 3 + run);
        assertThat(Outcome.of(environment, "", "run", state.file(), "--once").expect(0))
            .contains("Caught up: 7 inserted, 7 updated, 7 deleted.");
      }
      assertThat(seqsOfFirstRows(postgres))
          .as("what a snapshot would rewrite")
          .isEqualTo(untouched);
      assertThat(Outcome.of(environment, "", "verify", state.file(), "--wait=0").expect(0))
          .contains("public.compared_masked: equal, 10 rows");
    }
    assertConsoleOpens(state);
  }

  private static void requireSameServers(StoredState state, PostgresServer postgres)
      throws IOException {
    String stored = Files.readString(state.postgres().resolve("PG_VERSION")).strip();
    if (!stored.equals(Files.readString(postgres.data().resolve("PG_VERSION")).strip())
        || Installation.kafkaClasspath().contains("connect-api-3.")) {
      throw NotRun.because(
          "The release's state needs PostgreSQL %s and Kafka 4. Use those, or record it anew as docs/internals/contributing.md says."
              .formatted(stored));
    }
  }

  private static Map<String, Long> seqsOfFirstRows(PostgresServer postgres) throws SQLException {
    Map<String, Long> seqs = new TreeMap<>();
    try (Connection target = postgres.connect(StoredState.TARGET)) {
      for (String table : RecordRelease.TABLES) {
        seqs.put(
            table,
            Sql.one(
                target,
                "SELECT _seq FROM %s WHERE id = 1".formatted(table),
                row -> row.getLong(1)));
      }
    }
    return seqs;
  }

  private static void assertConsoleOpens(StoredState state) throws Exception {
    try (ConsoleServer console =
        new ConsoleServer(
            new ConnectCluster(Servers.worker().client()),
            new ConsoleServer.Options(
                LocalServer.HOST, 0, Optional.empty(), state.console(), Optional.empty()))) {
      assertThat(console.connections().get("shop").forWorkers())
          .containsEntry("connection.user", "reader")
          .containsEntry("connection.password", "${env:SHOP}");
      HttpClient browser = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
      URI link = console.ownersLink();
      String token = link.getFragment().replaceFirst(".*/", "");
      browser.send(
          HttpRequest.newBuilder(link.resolve("/api/sign-in"))
              .header(AccessControl.OWN_PAGE, "1")
              .POST(HttpRequest.BodyPublishers.ofString("{\"token\": \"%s\"}".formatted(token)))
              .build(),
          HttpResponse.BodyHandlers.discarding());
      HttpRequest team = HttpRequest.newBuilder(link.resolve("/api/team")).build();
      assertThat(browser.send(team, HttpResponse.BodyHandlers.ofString()).body())
          .contains("save connection");
    }
  }
}
