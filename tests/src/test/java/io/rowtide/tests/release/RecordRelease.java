package io.rowtide.tests.release;

import static io.rowtide.tests.release.StoredState.SOURCE;
import static io.rowtide.tests.release.StoredState.TARGET;
import static io.rowtide.tests.release.StoredState.execute;

import com.sun.net.httpserver.HttpServer;
import io.rowtide.cli.Installation;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cli.server.PostgresServer;
import io.rowtide.cli.server.Workspace;
import io.rowtide.console.access.AccessControl;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/** Runs a release's own command, and keeps what it has stored for {@link ReleaseUpgradeIT}. */
public final class RecordRelease {
  /** Each method has masked or plain tables, and one whose events are left unread if it can. */
  private static final String FILE =
      """
      source: SHOP
      target: WAREHOUSE
      mask_secret: a secret for this test alone
      streams:
        public.*: {mode: change-capture}
        public.logged_masked: {mode: change-capture, masks: {email: hash}, select: [-ssn]}
        public.logged_unread: {mode: change-capture, target_options: {write_mode: soft_delete}}
        public.triggered: {mode: trigger}
        public.triggered_unread: {mode: trigger}
        public.polled: {mode: incremental, update_key: changed}
        public.compared_masked: {mode: compare, masks: {login: hash}}
      """;

  static final List<String> TABLES =
      List.of(
          "logged",
          "logged_masked",
          "logged_unread",
          "triggered",
          "triggered_unread",
          "polled",
          "compared_masked");

  private static final Pattern LINK = Pattern.compile("(http://\\S+)/#/sign-in/(\\S+)\\n");

  private final Path command;
  private final StoredState state;
  private final PostgresServer postgres;

  private RecordRelease(Path command, Workspace workspace) throws IOException {
    this.command = command;
    state = new StoredState(Files.createDirectory(workspace.resolve("state")));
    postgres = new PostgresServer(workspace, "postgres", Map.of("wal_recycle", "off"));
  }

  /** Takes the release's {@code bin/rowtide}, and its name. */
  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 2) {
      throw new IllegalArgumentException(
          "Give the path of the release's bin/rowtide, and its name.");
    }
    Path archives = Files.createDirectories(Installation.home().resolve(StoredState.ARCHIVES));
    try (Workspace workspace = new Workspace(Installation.scratch().resolve("release-logs"))) {
      RecordRelease recording =
          new RecordRelease(Path.of(arguments[0]).toAbsolutePath(), workspace);
      recording.replicate();
      recording.useConsole(workspace.resolve("console.out"));
      recording.pack(archives.resolve(arguments[1] + ".tar.xz"));
    }
  }

  /** Inserts a row in each table, updates another and deletes a third. Row 1 is never touched. */
  static void change(PostgresServer server, int round) throws SQLException {
    for (String table : TABLES) {
      execute(
          server,
          SOURCE,
          "INSERT INTO %1$s (id) VALUES (100 + %2$s); UPDATE %1$s SET note = 'changed', changed = now() WHERE id = 2 * %2$s; DELETE FROM %1$s WHERE id = 2 * %2$s + 1"
              .formatted(table, round));
    }
  }

  private void replicate() throws Exception {
    postgres.start();
    postgres.createDatabase(SOURCE);
    postgres.createDatabase(TARGET);
    // The log that made the databases need not be kept.
    execute(postgres, SOURCE, "SELECT pg_switch_wal()");
    for (String table : TABLES) {
      String more =
          switch (table) {
            case "logged_masked" ->
                "email text DEFAULT 'hush@example.com', ssn text DEFAULT 'hush', PRIMARY KEY (id)";
            case "compared_masked" -> "login text DEFAULT 'hush' || gen_random_uuid() PRIMARY KEY";
            default -> "PRIMARY KEY (id)";
          };
      execute(
          postgres,
          SOURCE,
          "CREATE TABLE %1$s (id int, note text, changed timestamptz NOT NULL DEFAULT now(), %2$s); INSERT INTO %1$s (id) SELECT generate_series(1, 10)"
              .formatted(table, more));
    }
    Files.writeString(state.file(), FILE);
    run("run", "shop.yaml", "--once");
    change(postgres, 1);
    run("run", "shop.yaml", "--once", "--streams=logged,*_masked,triggered,polled");
    change(postgres, 2);
  }

  /** Signs in, and registers a connection. The cluster is a listener that knows no path. */
  private void useConsole(Path output) throws Exception {
    HttpServer connect =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    connect.start();
    Process console =
        release(
                "console",
                "--port=0",
                "--connect=%s:%d".formatted(LocalServer.HOST, connect.getAddress().getPort()))
            .redirectOutput(output.toFile())
            .start();
    try {
      Wait.until("the console's link", () -> LINK.matcher(Files.readString(output)).find());
      Matcher link = LINK.matcher(Files.readString(output));
      link.find();
      HttpClient browser = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
      post(browser, link.group(1) + "/api/sign-in", "{\"token\": \"%s\"}".formatted(link.group(2)));
      post(
          browser,
          link.group(1) + "/api/connections/save",
          "{\"name\": \"shop\", \"url\": \"%s\", \"user\": \"reader\", \"password\": \"none\", \"workerUrl\": \"\", \"workerPassword\": \"${env:SHOP}\"}"
              .formatted(postgres.url(SOURCE)));
    } finally {
      console.destroy();
      console.waitFor();
      connect.stop(0);
    }
  }

  private void pack(Path archive) throws Exception {
    execute(postgres, SOURCE, "CHECKPOINT");
    postgres.stop();
    FileUtils.copyDirectory(
        postgres.data().toFile(),
        state.postgres().toFile(),
        file -> !file.getName().matches(".*\\.conf|postmaster\\.opts|pg_internal\\.init"));
    FileUtils.deleteDirectory(state.run().resolve("logs").toFile());
    Files.deleteIfExists(state.run().resolve("servers"));
    state.pack(archive);
  }

  private static void post(HttpClient browser, String url, String body) throws Exception {
    HttpResponse<String> response =
        browser.send(
            HttpRequest.newBuilder(URI.create(url))
                .header(AccessControl.OWN_PAGE, "1")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IllegalStateException(url + " answered " + response.body());
    }
  }

  private void run(String... arguments) throws Exception {
    if (release(arguments).start().waitFor() != 0) {
      throw new IllegalStateException("The release failed at " + String.join(" ", arguments));
    }
  }

  private ProcessBuilder release(String... arguments) {
    List<String> words = new ArrayList<>(List.of("sh", command.toString()));
    words.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(words).directory(state.root().toFile()).inheritIO();
    builder.environment().putAll(StoredState.environment(postgres));
    return builder;
  }
}
