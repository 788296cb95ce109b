package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.TopicRecord;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SinkBadRecordsIT {
  private static final String MARKER = "s3cret-row-value";

  @AutoClose private final SinkRig rig = new SinkRig();

  @Test
  void aNulStopsTheTableUntilItsReplacementIsSet() {
    rig.table("notes").snapshot(row(1, "fine"), row(2, MARKER + "\0"));
    rig.sink.set("errors.tolerance", "all").set("errors.log.enable", true);
    rig.start();
    assertThat(rig.sink.awaitFailure())
        .contains("public.notes", "column note", "nul.replacement")
        .doesNotContain(MARKER);

    rig.sink.set("nul.replacement", "?");
    rig.start();

    rig.awaitNotes("notes", "1 fine", "2 " + MARKER + "?");
  }

  @Test
  void onlyBadRecordsAreDeadLetteredAndTheyFlagTheTableUntilASnapshot() {
    rig.target.execute("CREATE TABLE notes (id int PRIMARY KEY, note text CHECK (note !~ '^s3'))");
    Script notes = rig.table("notes").snapshot(row(0, "a"));
    IntStream.range(1, 600)
        .forEach(id -> notes.insert(id, id == 77 ? MARKER : id == 500 ? "\0" : "ok"));
    String queue = rig.askForDeadLetters();
    rig.start();
    rig.awaitLedger("notes", "state, inserted, flagged", "flagged 598 2");

    rig.pipeline
        .topics()
        .send(notes.topic(), null, "{\"schema\":{\"type\":\"string\"},\"payload\":\"x\"}");
    rig.awaitLedger("notes", "state, flagged", "flagged 3");
    List<TopicRecord> letters = rig.pipeline.topics().read(queue);
    assertThat(letters)
        .map(letter -> letter.headers().get("__connect.errors.offset"))
        .containsExactly("77", "500", "600");
    assertThat(letters)
        .allSatisfy(letter -> assertThat(letter.headers().toString()).doesNotContain(MARKER));
    assertThat(rig.workerLog()).doesNotContain(MARKER);

    notes.snapshot(row(1, "mended"));
    rig.awaitLedger("notes", "state, flagged", "streaming 3");
  }

  @Test
  void aSecondUniqueIndexIsAVisibleConflictAndNeverMatchedOn() {
    rig.target.execute("CREATE TABLE notes (id int PRIMARY KEY, note text UNIQUE)");
    Script notes = rig.table("notes").snapshot(row(1, "x"), row(2, MARKER));
    notes.update(1, "spare").update(2, "x").update(1, MARKER).insert(3, MARKER);
    rig.start();

    assertThat(rig.sink.awaitFailure())
        .contains("notes_note_key", "offset 5")
        .doesNotContain(MARKER);
    assertThat(rig.rows("SELECT id, note FROM notes ORDER BY id"))
        .containsExactly("1 " + MARKER, "2 x");
    assertThat(rig.rows("SELECT state, reason FROM _rowtide_ledger").get(0))
        .startsWith("blocked")
        .doesNotContain(MARKER);
  }

  @Test
  void recordsWithoutSchemasAreHeldRatherThanDrainIntoTheQueue() {
    Script notes = rig.table("notes");
    rig.pipeline.topics().send(notes.topic(), null, "{\"schema\":null,\"payload\":{\"op\":\"c\"}}");
    String queue = rig.askForDeadLetters();
    rig.start();

    assertThat(rig.sink.awaitFailure()).contains("value.converter.schemas.enable=true");
    assertThat(rig.pipeline.topics().read(queue)).isEmpty();
  }
}
