package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rowtide.cli.wording.JsonWording;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.remedy.RemedyRunner;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every command works while a table is held, and speaks of the file. */
class HeldTablesIT extends FileCase {
  private static final String STREAMS = "streams:\n  public.*: {mode: change-capture}\n";

  /** A query's columns prove no rename. */
  private static final String WITH_QUERY =
      "sink_settings: {gap.wait.ms: 1000}\n"
          + STREAMS
          + "  public.renamed: {mode: compare, sql: SELECT * FROM renamed, primary_key: id, schedule: 1s}\n";

  @Test
  void tablesThatTheSinkHoldsAreShownAloneAndResolved() throws IOException {
    start(WITH_QUERY, "kept", "narrowed", "renamed", "unwanted");
    source.execute(
        "ALTER TABLE narrowed DROP n, DROP note; INSERT INTO narrowed VALUES (2)",
        "ALTER TABLE unwanted DROP note; INSERT INTO unwanted VALUES (2, 2)",
        "ALTER TABLE renamed RENAME note TO remark; INSERT INTO renamed VALUES (2, 2, 'two')");
    awaitStates(
        Map.of(
            "kept", "current", "narrowed", "blocked", "renamed", "blocked", "unwanted", "blocked"));
    Wait.until("Connect to show them", () -> showsHeldTables("sink"));

    rowtide(0, "pause");
    assertThat(states()).containsEntry("kept", "paused").containsEntry("renamed", "blocked");
    assertThat(rowtide(0, "resume")).contains("rowtide resolve " + file());
    source.execute("INSERT INTO kept VALUES (2, 2)");
    databases.awaitMirrored("kept");
    assertThat(rowtide(0, "rewrite", "--yes", "--streams=kept"))
        .contains("No mirror needs a rewrite");
    assertThat(rowtide(3, "verify", "--wait=0", "--streams=kept,narrowed"))
        .contains("equal, 2 rows", "It is blocked");

    write(WITH_QUERY + "  public.unwanted: {disabled: true}\n");
    rowtide(0, "apply", "--inline-secrets");
    resolveNothingUnconfirmed();
    FaultReader reader =
        new FaultReader(
            new ConnectCluster(databases.worker().client()),
            new SecretReferences(Map.of()),
            name -> name.startsWith(databases.prefix()));
    List<RecordedFault> shown = RecordedFault.of(reader.read().all());
    assertThat(rowtide(1, "resolve", "--yes"))
        .contains("public.narrowed: it has gone on", "Not resolved: public.renamed.");
    assertThat(target.column("SELECT note FROM renamed")).containsExactly("one");
    assertThat(Outcome.of(environment(), "1\ny\n", "resolve", file()).expect(0))
        .contains("RENAME COLUMN", "public.renamed: it has gone on");
    databases.awaitMirrored("narrowed", "renamed");
    awaitStatus(0, "Every table is current");
    awaitClearedByStatus();
    assertThat(rowtide(0, "resolve")).contains("No table is held");

    RemedyRunner late =
        new RemedyRunner(
            reader,
            List.of(),
            new JsonWording("", ""),
            new PrintWriter(new java.io.StringWriter()));
    assertThat(shown)
        .hasSize(2)
        .noneMatch(gone -> late.begin(gone, gone.fault().remedies().get(0)).isPresent());

    snapshotEndsAGapAndStatusClearsIt();
    assertThat(printed)
        .doesNotContain("snapshot.version", "tables.exclude", source.login().password());
  }

  @Tag("long")
  @Test
  void aSnapshotForOneTableDoesNotCancelTheSqlForAnother() throws IOException {
    start(STREAMS, "dropped");
    target.execute("DROP TABLE dropped");
    source.execute(
        "INSERT INTO dropped VALUES (2, 2)", "CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY)");
    Wait.atMost(Duration.ofSeconds(45))
        .untilAsserted(
            () -> assertThat(rowtide(1, "resolve")).contains("public.dropped:", "SET LOGGED"));

    assertThat(rowtide(0, "resolve", "--yes"))
        .contains("Ran the SQL for public.scratch", "Asked for a snapshot of public.dropped")
        .doesNotContain("no longer the one");
    databases.awaitMirrored("dropped");
  }

  private void resolveNothingUnconfirmed() {
    assertThat(rowtide(1, "resolve", "--streams=narrowed"))
        .contains("DROP COLUMN \"note\";", "Nothing was changed");
    assertThat(
            Outcome.piped(environment(), "y\n", "resolve", file(), "--streams=narrowed").expect(1))
        .contains("--yes --remedy 1");
    assertThat(rowtide(2, "resolve", "--yes", "--remedy=1"))
        .contains("Pick a table with --streams");
    assertThat(rowtide(2, "resolve", "--yes", "--remedy=9", "--streams=renamed"))
        .contains("There is no remedy 9");
    target.execute("CREATE VIEW notes AS SELECT note FROM narrowed");
    assertThat(rowtide(2, "resolve", "--yes", "--streams=narrowed"))
        .contains("The target refused the SQL", "Nothing was changed");
    assertThat(target.rows("SELECT n, note FROM narrowed")).containsExactly(List.of("1", "one"));
    target.execute("DROP VIEW notes");
  }

  private void snapshotEndsAGapAndStatusClearsIt() throws IOException {
    target.execute("DROP TABLE kept");
    source.execute("INSERT INTO kept VALUES (3, 3)");
    awaitStatus(1, "un rowtide resnapshot %s --streams public.kept\n".formatted(file()));
    Wait.until("Connect to show it", () -> showsHeldTables("sink"));
    rowtide(0, "resnapshot", "--streams=public.kept", "--yes");
    databases.awaitMirrored("kept");

    HttpServer proxy = readOnlyProxy();
    try {
      String url = "--connect=http://127.0.0.1:" + proxy.getAddress().getPort();
      databases.awaitAsserted(
          () -> assertThat(rowtide(0, "status", url)).contains("could not be done from here"));
    } finally {
      proxy.stop(0);
    }
    assertThat(showsHeldTables("sink")).isTrue();
    awaitClearedByStatus();
  }

  /** Connect shows a restart a moment after it has answered for it. */
  private void awaitClearedByStatus() {
    databases.awaitAsserted(
        () -> {
          rowtide(0, "status");
          assertThat(showsHeldTables("sink")).isFalse();
        });
  }

  @Tag("long")
  @Test
  void tableThatTheSourceHoldsHoldsUpNoCommand() throws IOException {
    start(STREAMS, "kept");
    source.execute(
        "CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY); INSERT INTO scratch VALUES (1)");
    awaitStates(Map.of("kept", "current", "scratch", "blocked"));
    Wait.until("Connect to show it", () -> showsHeldTables("source"));
    assertThat(rowtide(1, "status")).contains("SET LOGGED;", "public.scratch: {disabled: true}");

    target.execute("UPDATE kept SET n = 9");
    assertThat(rowtide(1, "verify", "--wait=0", "--streams=kept")).contains("1 different");
    rowtide(0, "verify", "--wait=0", "--repair", "--streams=kept");
    rowtide(0, "apply", "--inline-secrets");
    awaitStates(Map.of("kept", "current", "scratch", "blocked"));
    assertThat(rowtide(0, "resolve", "--yes")).contains("public.scratch: it has gone on");
    databases.awaitMirrored("scratch");

    source.execute("CREATE UNLOGGED TABLE another (id int PRIMARY KEY)");
    awaitStatus(1, "public.another is held");
    Wait.until("Connect to show it", () -> showsHeldTables("source"));
    assertThat(rowtide(0, "teardown", "--yes")).contains("Removed the slot");
    for (String command : List.of("plan", "apply --inline-secrets", "run --once")) {
      String[] words = command.split(" ", -1);
      assertThat(
              rowtide(2, words[0], List.of(words).subList(1, words.length).toArray(String[]::new)))
          .contains("public.another: {disabled: true}");
    }
    assertThat(printed).doesNotContain("snapshot.version on", "to tables.exclude");
  }

  @Tag("long")
  @Test
  void targetThatTakesNoWritesShowsOnEveryTable() throws IOException {
    create("busy", "idle");
    write("sink_settings: {retry.timeout.ms: 1000}\n" + STREAMS);
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, "public.idle");

    setTargetReadOnly(true);
    source.execute("INSERT INTO busy VALUES (2, 2)");
    awaitStates(Map.of("busy", "outage", "idle", "outage"));
    assertThat(rowtide(1, "resolve", "--yes"))
        .contains("every table of", "Bring the database back");
    setTargetReadOnly(false);
    awaitStates(Map.of("busy", "current", "idle", "current"));
    Wait.until("the status to clear", () -> !showsHeldTables("sink"));
  }

  private void setTargetReadOnly(boolean readOnly) {
    source.execute(
        "ALTER DATABASE %s SET default_transaction_read_only = %s"
            .formatted(target.name(), readOnly),
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'"
            .formatted(target.name()));
  }

  private void start(String streams, String... tables) throws IOException {
    create(tables);
    write(streams);
    rowtide(0, "apply", "--inline-secrets");
    awaitStatus(0, tables);
  }

  private boolean showsHeldTables(String side) {
    return databases
        .worker()
        .client()
        .status(databases.prefix() + "_log-" + side)
        .orElseThrow()
        .showsHeldTables();
  }

  /** Connect as a user who may only read finds it. */
  private HttpServer readOnlyProxy() throws IOException {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (!exchange.getRequestMethod().equals("GET")) {
              exchange.sendResponseHeaders(403, -1);
              return;
            }
            try (var answer =
                databases.worker().url().resolve(exchange.getRequestURI()).toURL().openStream()) {
              exchange.sendResponseHeaders(200, 0);
              answer.transferTo(exchange.getResponseBody());
            }
          }
        });
    proxy.start();
    return proxy;
  }
}
