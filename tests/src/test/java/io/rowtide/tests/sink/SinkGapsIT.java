package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowtide.tests.fixture.Connector;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SinkGapsIT {
  @AutoClose private final SinkRig rig = new SinkRig();

  @Test
  void aReplayChangesNothing() {
    Script notes = rig.table("notes").snapshot(row(1, "a")).update(1, "b").insert(2, "c").delete(2);
    rig.start();
    rig.awaitLedger("notes", "deleted", "1");
    List<String> before = rig.rows("SELECT * FROM notes");

    notes.replayFrom(0);

    rig.awaitLedger("notes", "duplicates, inserted, state", "4 2 streaming");
    assertThat(rig.rows("SELECT * FROM notes")).isEqualTo(before);
  }

  @Test
  void aGapHoldsItsTableAndOffsetUntilAReplayClosesIt() {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    notes.losingNext().insert(2, "lost").insert(3, "c").insert(4, "d");
    Script other = rig.table("other").snapshot(row(1, "a"));
    rig.start();
    rig.awaitLedger("notes", "state", "gap");

    other.insert(2, "goes on");
    rig.pipeline.await("the other table's commit", () -> rig.committed(other) == 2);
    assertThat(rig.committed(notes)).isEqualTo(1);
    rig.awaitNotes("notes", "1 a");

    notes.replayFrom(1);
    rig.awaitNotes("notes", "1 a", "2 lost", "3 c", "4 d");
    rig.awaitLedger("notes", "state, reason", "streaming null");
    rig.pipeline.await("the commit to pass the gap", () -> rig.committed(notes) == 6);
  }

  @Test
  void anOpenGapIsShownAndANewSnapshotClosesItWithNoRestart() {
    Script notes = rig.table("notes").snapshot(row(1, "a"), row(2, "b"));
    notes.losingNext().update(1, "lost").insert(3, "c");
    rig.sink.set("gap.wait.ms", 500);
    rig.start();
    assertThat(rig.sink.awaitHeldTables())
        .contains("public.notes", "offset 2", "snapshot.version", "gaps.allowed=true");

    notes.snapshot(row(1, "lost"), row(3, "c"));
    rig.awaitNotes("notes", "1 lost", "3 c");
    rig.awaitLedger("notes", "state, reason, fault, held_by", "streaming null null null");
  }

  @Test
  void aBusyTablesGapIsShownToo() {
    Script notes = rig.table("notes").snapshot(row(1, "a")).losingNext().update(1, "lost");
    rig.sink.set("gap.wait.ms", 1500);
    rig.start();

    await()
        .atMost(Duration.ofSeconds(30))
        .pollInSameThread()
        .until(
            () -> {
              notes.update(1, "busy").flush();
              return rig.sink.failure().isPresent();
            });

    assertThat(rig.rows("SELECT note FROM notes")).containsExactly("a");
  }

  @Test
  void aFilteredTopicCanOptOut() {
    rig.table("notes")
        .losingNext()
        .snapshot(row(1, "a"), row(2, "b"))
        .losingNext()
        .insert(3, "c")
        .insert(4, "d");
    rig.sink.set("table.public.notes.gaps.allowed", true);
    rig.start();

    rig.awaitNotes("notes", "2 b", "4 d");
  }

  @Test
  void aMirrorThatIsDroppedOrEmptiedIsAGap() {
    Script dropped = rig.table("dropped").snapshot(row(1, "a"));
    Script emptied = rig.table("emptied").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("dropped", "1 a");
    rig.awaitNotes("emptied", "1 a");

    rig.target.execute("DROP TABLE dropped", "TRUNCATE emptied");
    dropped.insert(2, "b");
    emptied.insert(2, "b");
    rig.awaitRows(
        "SELECT state, mark, reason LIKE '%does not fit%dropped or emptied%' FROM _rowtide_ledger",
        "gap null t", "gap null t");
    assertThat(rig.rows("SELECT to_regclass('dropped'), count(*) FROM emptied"))
        .containsExactly("null 0");

    dropped.snapshot(row(1, "a"), row(2, "b"));
    emptied.snapshot(row(1, "a"), row(2, "b"));
    rig.awaitNotes("dropped", "1 a", "2 b");
    rig.awaitNotes("emptied", "1 a", "2 b");
  }

  @Test
  void aRivalSourceIsNotTakenForAReplay() {
    Script notes = rig.table("notes").snapshot(row(1, "ours"));
    notes.newLineage(-1_000_000).snapshot(row(1, "theirs"));
    rig.sink.set("gap.wait.ms", 300);
    rig.start();

    assertThat(rig.sink.awaitFailure()).contains("two sources share a topic.prefix", "clock");
    assertThat(rig.rows("SELECT note FROM notes")).containsExactly("ours");
  }

  @Test
  void aStaleTaskNeverWins() {
    Script notes = rig.table("notes").snapshot(row(1, "first"));
    rig.start();
    rig.awaitNotes("notes", "1 first");
    rig.sink.pause();
    notes.update(1, "second").update(1, "third").flush();
    Connector successor = new Connector(rig.pipeline.worker().client(), rig.sink.name() + "-2");
    successor.set(rig.sink.config()).set("name", successor.name()).start();
    try {
      rig.awaitLedger("notes", "updated, duplicates", "2 1");
      List<String> written = rig.rows("SELECT * FROM notes");

      rig.sink.resume();
      rig.awaitLedger("notes", "updated, duplicates", "2 3");
      assertThat(rig.rows("SELECT * FROM notes")).isEqualTo(written);

      IntStream.range(2, 102).forEach(id -> notes.insert(id, "raced").flush());
      rig.awaitLedger("notes", "inserted, duplicates", "101 103");
      successor.requireNoFailure();
    } finally {
      successor.delete();
    }
  }
}
