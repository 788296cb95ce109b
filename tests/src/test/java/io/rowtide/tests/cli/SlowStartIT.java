package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.RowtideCommand;
import io.rowtide.cli.command.Terminal;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Wait;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command says of a first start that waits, and then of its snapshot and its slot. */
class SlowStartIT {
  /** A prepared transaction would hold up every other test's slot. */
  @AutoClose
  private static final Engine SERVER =
      Servers.privatePostgres(Map.of("max_prepared_transactions", "2"));

  @TempDir private Path folder;
  @AutoClose private final Pipeline databases = new Pipeline(SERVER, Servers.postgres());
  @AutoClose private final Pipeline elsewhere = new Pipeline(SERVER, Servers.postgres());

  @BeforeEach
  void forgetATransaction() {
    databases
        .source()
        .execute(
            "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 2000); ANALYZE t");
    try (Session session = elsewhere.source().open()) {
      session.execute(
          "BEGIN",
          "CREATE TABLE unrelated AS SELECT 's3cret' AS v",
          "PREPARE TRANSACTION 'it''s forgotten'");
    }
  }

  @Tag("long")
  @Test
  void statusNamesTheWaitAndThenShowsProgress() throws IOException {
    write(20);
    assertThat(rowtide("plan").expect(0))
        .contains("ALTER SYSTEM SET max_slot_wal_keep_size = '50GB'");
    rowtide("apply", "--inline-secrets").expect(0);
    try {
      String wait = awaitStatus("the prepared transaction 'it''s forgotten'");
      assertThat(wait)
          .contains("Making the slot", "in the database " + elsewhere.source().name())
          .doesNotContain("s3cret");
      assertThat(
              databases
                  .worker()
                  .client()
                  .status(databases.prefix() + "_log-source")
                  .orElseThrow()
                  .showsHeldTables())
          .isFalse();
      elsewhere
          .source()
          .execute(wait.replaceFirst("(?s).*(ROLLBACK PREPARED .*?) in the database.*", "$1"));

      assertThat(awaitStatus(" left"))
          .contains(
              "of about 2,000 rows", "rows/s", "MB of the source's log", "max_slot_wal_keep_size");
      JsonNode status = new ObjectMapper().readTree(rowtide("status", "--json").expect(1));
      assertThat(status.at("/tables/0/snapshot/total").asLong()).isEqualTo(2000);
      assertThat(status.at("/tables/0/snapshot/totalIsEstimate").asBoolean()).isTrue();
      assertThat(status.at("/tables/0/snapshot/secondsLeft").asLong()).isPositive();
      assertThat(status.at("/slots/0/heldBytes").asLong()).isPositive();

      databases
          .source()
          .execute("ALTER SYSTEM SET max_slot_wal_keep_size = '2GB'", "SELECT pg_reload_conf()");
      assertThat(awaitStatus("may hold up to 2.0 GB")).doesNotContain("ALTER SYSTEM");
      assertThat(rowtide("plan").expect(0)).contains("may hold up to 2.0 GB");
      assertThat(Files.readString(databases.worker().log()))
          .containsOnlyOnce(
              "It waits for the prepared transaction 'it''s forgotten' of the user %s in the database %s"
                  .formatted(elsewhere.source().login().user(), elsewhere.source().name()));
    } finally {
      databases
          .source()
          .execute("ALTER SYSTEM RESET max_slot_wal_keep_size", "SELECT pg_reload_conf()");
      rowtide("teardown", "--yes");
    }
  }

  @Tag("long")
  @Test
  void aRunNamesTheWaitAndThenShowsProgress() throws Exception {
    write(150);
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed, true);
    Terminal terminal =
        new Terminal(environment(), new BufferedReader(Reader.nullReader()), out, out, false);
    String[] arguments = {
      "run", file().toString(), "--once", "--state", folder.resolve("state").toString()
    };
    CompletableFuture<Integer> run =
        CompletableFuture.supplyAsync(() -> RowtideCommand.execute(terminal, arguments));
    try {
      Wait.atMost(Duration.ofSeconds(90))
          .untilAsserted(
              () -> assertThat(printed.toString()).contains("ROLLBACK PREPARED 'it''s forgotten'"));
    } finally {
      elsewhere.source().execute("ROLLBACK PREPARED 'it''s forgotten'");
    }

    assertThat(run.get(90, TimeUnit.SECONDS)).as(printed.toString()).isZero();
    assertThat(printed.toString())
        .containsPattern("of about 2,000 rows .* rows/s, about \\d+ s left");
  }

  private void write(int rowsPerSecond) throws IOException {
    Files.writeString(
        file(),
        """
        source: SHOP
        target: WAREHOUSE
        source_settings: {heartbeat.interval.ms: 300, snapshot.max.rows.per.second: %s}
        streams:
          public.*: {mode: change-capture}
        """
            .formatted(rowsPerSecond));
  }

  private Path file() {
    return folder.resolve(databases.prefix() + ".yaml");
  }

  private Map<String, String> environment() {
    return Map.of(
        "SHOP", Outcome.urlOf(databases.source()),
        "WAREHOUSE", Outcome.urlOf(databases.target()),
        "ROWTIDE_CONNECT", databases.worker().url().toString());
  }

  private Outcome rowtide(String command, String... options) {
    return Outcome.of(
        environment(), "", Stream.concat(Stream.of(command, file()), Stream.of(options)).toArray());
  }

  private String awaitStatus(String text) {
    List<String> outputs = new ArrayList<>();
    Wait.atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () -> {
              outputs.add(0, rowtide("status").expect(1));
              assertThat(outputs.get(0)).contains(text);
            });
    return outputs.get(0);
  }
}
