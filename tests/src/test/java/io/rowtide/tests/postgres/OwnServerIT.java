package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Cases that need a server of their own. Its synchronous standby is absent, so a commit that waits
 * for it is in the log while no query sees it.
 */
class OwnServerIT extends PostgresCase {
  @AutoClose
  private static final Engine SERVER =
      Servers.privatePostgres(
          Map.of(
              "synchronous_standby_names",
              "absent",
              "synchronous_commit",
              "local",
              "wal_sender_timeout",
              "2s"));

  OwnServerIT() {
    super(SERVER);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void snapshotWaitsForACommitThatWasEmittedButIsNotVisible(boolean byAnEarlierTask) {
    source.execute(TABLE, THREE_ROWS, "CREATE TABLE u (id int PRIMARY KEY)");
    startSettled("t", "u");
    try (Session waiting = source.open()) {
      waiting.execute("SET synchronous_commit = on");
      CompletableFuture<Void> commit =
          CompletableFuture.runAsync(() -> waiting.execute("UPDATE t SET n = 99"));
      pipeline.await("the update", () -> target.number("SELECT min(n) FROM t") == 99);
      assertThat(source.number("SELECT min(n) FROM t")).isEqualTo(1);

      if (byAnEarlierTask) {
        awaitSettled();
        capture.set("snapshot.version", 2).start();
      } else {
        source.execute(
            "ALTER PUBLICATION %s SET (publish_via_partition_root = true)".formatted(slot));
      }
      pipeline.await("a snapshot to be due", () -> storedOffset().toString().contains(" reading"));
      source.execute("INSERT INTO u VALUES (1)");
      pipeline.awaitMirrored("u");
      assertThat(snapshotsOf("t")).isEqualTo(1);

      source.execute(
          "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
      commit.join();
    }
    pipeline.await("the snapshot", () -> snapshotsOf("t") == 2);
    awaitSettled();
    pipeline.awaitMirrored("t");
  }

  @Tag("long")
  @Test
  void pausedTaskKeepsItsStreamThroughALargeTransaction() {
    source.execute(TABLE);
    capture.set("buffer.bytes", 1 << 20);
    startSettled("t");
    String sender =
        source.value("SELECT active_pid FROM pg_replication_slots WHERE slot_name = ?", slot);
    capture.pause();
    source.execute("INSERT INTO t SELECT i, i FROM generate_series(1, 200000) i");
    String then =
        source.value("SELECT now() + 2 * current_setting('wal_sender_timeout')::interval");

    pipeline.await(
        "status reports for twice the server's timeout",
        () ->
            source.number(
                    "SELECT count(*) FROM pg_stat_replication WHERE pid = ?::int AND now() > ?::timestamptz",
                    sender,
                    then)
                == 1);
    capture.resume();

    pipeline.await(
        "the last row", () -> target.number("SELECT count(*) FROM t WHERE id = 200000") == 1);
    pipeline.awaitMirrored("t");
    assertThat(
            source.value("SELECT active_pid FROM pg_replication_slots WHERE slot_name = ?", slot))
        .isEqualTo(sender);
  }

  @Test
  void pausedTaskDoesNotKeepTheServerFromShuttingDown() {
    source.execute(TABLE);
    startSettled("t");
    capture.pause();
    source.execute(THREE_ROWS);

    SERVER.server().restart();

    capture.resume();
    pipeline.awaitMirrored("t");
    assertThat(SERVER.server().log()).content().contains("database system is shut down");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failoverCostsASnapshotUnlessTheTaskKnowsAllThatWasSent(boolean taskStopped)
      throws IOException {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    if (taskStopped) {
      stopCapture();
    }

    Files.createFile(Path.of(source.value("SHOW data_directory"), "standby.signal"));
    SERVER.server().restart();
    assertThat(source.value("SELECT pg_promote()")).isEqualTo("t");
    source.execute("DELETE FROM t WHERE id = 1");
    capture.resume();

    pipeline.awaitMirrored("t");
    awaitSettled();
    assertThat(snapshotsOf("t")).isEqualTo(taskStopped ? 2 : 1);
  }

  @Test
  void logThatTheServerGaveUpIsReported() {
    source.execute(TABLE);
    startSettled("t");
    stopCapture();
    source.execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0", "SELECT pg_reload_conf()");
    pipeline.await(
        "the slot to be lost",
        () -> {
          source.execute("TRUNCATE t", THREE_ROWS, "SELECT pg_switch_wal()", "CHECKPOINT");
          return source
              .value("SELECT wal_status FROM pg_replication_slots WHERE slot_name = ?", slot)
              .equals("lost");
        });
    source.execute("ALTER SYSTEM RESET max_slot_wal_keep_size", "SELECT pg_reload_conf()");
    capture.resume();

    assertThat(capture.awaitHeldTables()).contains("max_slot_wal_keep_size", "snapshot.version");

    capture.set("snapshot.version", 2).start();
    pipeline.awaitMirrored("t");
  }
}
