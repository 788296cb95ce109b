package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Wait;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Waits name their sessions to a role with no special rights, and a standby of * is an outage. */
class WaitsIT extends PostgresCase {
  @AutoClose
  private static final Engine SERVER =
      Servers.privatePostgres(
          Map.of("synchronous_standby_names", "absent", "synchronous_commit", "local"));

  WaitsIT() {
    super(SERVER);
  }

  @Test
  void aLockIsNamedAndInTimeShowsInConnect() {
    source.execute(TABLE, "INSERT INTO t SELECT i, i FROM generate_series(1, 1000) i");
    String role = loginAs("REPLICATION");
    source.execute(
        "ALTER TABLE t OWNER TO " + role,
        "GRANT CREATE ON DATABASE %s TO %s".formatted(source.name(), role));
    capture.set("snapshot.max.rows.per.second", 10).set("retry.timeout.ms", 10_000);
    pipeline.start().awaitRecords("t", 1);
    try (Session locker = source.open()) {
      String process = locker.value("SELECT pg_backend_pid()");
      locker.execute("BEGIN", "LOCK t", "SELECT 's3cret'");

      Fault wait = awaitFault("process " + process);
      assertThat(wait.kind()).isEqualTo(FaultKind.WAIT);
      assertThat(wait.message())
          .contains(
              "Reading public.t waits",
              "of the user " + source.login().user(),
              "in the database " + source.name(),
              "SELECT pg_terminate_backend(%s)".formatted(process))
          .doesNotContain("s3cret");
      assertThat(wait.remedies().get(0).steps())
          .extracting(RemedyStep::action)
          .containsOnly(RemedyStep.Action.MANUAL);
      assertThat(capture.status().orElseThrow().showsHeldTables()).isFalse();
      assertThat(capture.awaitFailure()).contains("process " + process);
    }
    Wait.atMost(Duration.ofSeconds(20)).until(() -> StoredOffset.faults(pipeline).isEmpty());
  }

  @Test
  void aCommitThatAwaitsItsStandbyIsNamed() {
    source.execute(TABLE, "INSERT INTO t SELECT i, i FROM generate_series(1, 1000) i");
    capture.set("snapshot.max.rows.per.second", 10);
    pipeline.start().awaitRecords("t", 1);
    try (Session waiting = source.open()) {
      String cancel =
          "SELECT pg_cancel_backend(%s)".formatted(waiting.value("SELECT pg_backend_pid()"));
      waiting.execute("SET synchronous_commit = on");
      CompletableFuture<Void> commit =
          CompletableFuture.runAsync(() -> waiting.execute("UPDATE t SET n = 0 WHERE id = 1"));
      try {
        assertThat(awaitFault(cancel).message()).contains("synchronous replica");
      } finally {
        source.execute(cancel);
        commit.join();
      }
    }
    pipeline.await("the wait's end", () -> StoredOffset.faults(pipeline).isEmpty());
  }

  @Test
  void anyStandbyAtAllIsAnOutageInWhichNothingIsConfirmed() {
    source.execute(TABLE, THREE_ROWS);
    capture.set("retry.timeout.ms", 500);
    capture.expectHeldTables();
    startSettled("t");
    try {
      source.execute("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()");

      assertThat(awaitFault("synchronous_standby_names has *").kind()).isEqualTo(FaultKind.OUTAGE);
      Wait.atMost(Duration.ofSeconds(20))
          .until(
              () ->
                  source.number(
                          "SELECT count(*) FROM pg_replication_slots WHERE active AND slot_name = ?",
                          slot)
                      == 0);
      source.execute("DELETE FROM t WHERE id = 1");
    } finally {
      source.execute(
          "ALTER SYSTEM SET synchronous_standby_names = 'absent'", "SELECT pg_reload_conf()");
    }
    pipeline.awaitMirrored("t");
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  private Fault awaitFault(String text) {
    return Wait.atMost(Duration.ofSeconds(30))
        .until(
            () -> StoredOffset.faults(pipeline),
            faults -> faults.size() == 1 && faults.get(0).message().contains(text))
        .get(0);
  }
}
