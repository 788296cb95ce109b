package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Session;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SinkOutagesIT {
  private static final String SINK_SESSIONS =
      "FROM pg_stat_activity WHERE application_name = 'rowtide-sink' AND datname = current_database()";

  @AutoClose private final SinkRig rig = new SinkRig();

  @Test
  void aReadOnlyTargetIsRetriedAndNothingIsDeadLettered() {
    Script notes = rig.table("notes").snapshot(row(0, "a"));
    String queue = rig.askForDeadLetters();
    rig.sink.set("buffer.bytes", 20_000);
    rig.start();
    rig.awaitNotes("notes", "0 a");

    int logged = rig.workerLog().length();
    readOnly("on");
    IntStream.range(1, 100).forEach(id -> notes.insert(id, "b").flush());
    rig.pipeline.await("a retry", () -> rig.workerLog().indexOf("SQLSTATE 25006", logged) > 0);
    assertThat(rig.committed(notes)).isLessThanOrEqualTo(1);
    readOnly("off");

    rig.awaitLedger("notes", "inserted, duplicates, flagged", "100 0 0");
    assertThat(rig.pipeline.topics().read(queue)).isEmpty();
  }

  @Test
  void anOutageThatLastsIsShownAndEndsUnaided() {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    rig.sink.set("retry.timeout.ms", 300);
    rig.start();
    rig.awaitNotes("notes", "1 a");

    readOnly("on");
    notes.insert(2, "b");
    rig.sink.awaitHeldTables();
    // An audit of the ledger may have met the outage before the write did.
    rig.pipeline.awaitAsserted(
        () ->
            assertThat(rig.sink.failure().orElseThrow())
                .contains("public.notes", "read-only", "goes on trying"));

    readOnly("off");
    rig.awaitNotes("notes", "1 a", "2 b");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSinkWithNothingToWriteShowsAnOutageToo(boolean readable) {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    rig.sink.set("retry.timeout.ms", 300);
    rig.start();
    rig.awaitNotes("notes", "1 a");
    String allow = "ALTER DATABASE " + rig.target.name() + " ALLOW_CONNECTIONS ";

    rig.pipeline.source().execute(allow + readable);
    readOnly("on");
    assertThat(rig.sink.awaitHeldTables()).contains("Cannot use the target");

    rig.pipeline.source().execute(allow + true);
    readOnly("off");
    notes.insert(2, "b");
    rig.awaitNotes("notes", "1 a", "2 b");
  }

  @Test
  void aDeadlockIsRetried() {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("notes", "1 a");

    try (Session rival = rig.target.open()) {
      rival.execute(
          "SET deadlock_timeout = '1min'", "BEGIN", "SELECT FROM _rowtide_ledger FOR UPDATE");
      notes.update(1, "sink");
      rig.awaitRows("SELECT wait_event_type " + SINK_SESSIONS, "Lock");
      rival.execute("UPDATE notes SET note = 'rival'", "COMMIT");
    }

    rig.awaitNotes("notes", "1 sink");
    rig.awaitLedger("notes", "updated", "1");
  }

  @Test
  void connectionsThatDieUnderLoadApplyEachChangeOnce() {
    Script notes = rig.table("notes").snapshot(row(0, "a"));
    rig.start();
    for (int round = 0; round < 5; round++) {
      IntStream.rangeClosed(300 * round + 1, 300 * round + 300)
          .forEach(id -> notes.insert(id, "b"));
      rig.awaitRows("SELECT pg_terminate_backend(pid) " + SINK_SESSIONS, "t");
    }

    rig.awaitRows("SELECT count(*) FROM notes", "1501");
    rig.awaitLedger("notes", "inserted", "1501");
  }

  /** The test's own session is older than the setting, and stays writable. */
  private void readOnly(String value) {
    rig.target.execute(
        "ALTER DATABASE %s SET default_transaction_read_only = %s"
            .formatted(rig.target.name(), value),
        "SELECT pg_terminate_backend(pid, 10000) " + SINK_SESSIONS);
  }
}
