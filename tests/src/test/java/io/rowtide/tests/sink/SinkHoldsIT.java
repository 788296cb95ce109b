package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.rest.ConnectorStatus.State;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.SqlStores;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.task.SinkFaults;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One table's trouble is its own, shows in Connect's status, and ends with no restart. */
class SinkHoldsIT {
  private static final String TROUBLED =
      "SELECT mirror FROM _rowtide_ledger WHERE reason IS NOT NULL OR fault IS NOT NULL OR held_by IS NOT NULL";

  /** More events than a held table keeps in memory. */
  private static final int MANY = 2000;

  @AutoClose private SinkRig rig = new SinkRig();

  @Test
  void aDroppedColumnHoldsItsTableAloneUntilTheRemedyHasRun() {
    droppedColumn();
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = "POSTGRES", mode = EnumSource.Mode.EXCLUDE)
  void itDoesOnEveryTarget(Target target) {
    rig.close();
    rig = new SinkRig(target);
    droppedColumn();
  }

  @Test
  void aTableIsHeldAloneInAPartitionThatItShares() {
    Script held = rig.table(new TableId("public", "held"), rig.pipeline.topic("all"), 1);
    Script other = rig.tableBeside(held, "other");
    held.snapshot(row(0, "a")).columns("id integer");
    IntStream.rangeClosed(1, MANY).forEach(held::insert);
    other.snapshot(row(1, "a"));
    rig.start();
    String trace = rig.sink.awaitHeldTables();

    other.insert(2, "b");
    rig.awaitNotes("other", "1 a", "2 b");
    assertThat(rig.committed(held)).isLessThanOrEqualTo(1);

    rig.runSqlOf(trace);
    rig.awaitRows("SELECT count(*) FROM held", String.valueOf(MANY + 1));
    rig.awaitLedger("other", "state, inserted", "streaming 2");
    rig.awaitRows(TROUBLED);
  }

  @Test
  void aMirrorThatIsRewrittenForAWiderColumnLetsTheOthersGoOn() {
    rig.target.execute(
        "CREATE TABLE gate (open boolean)",
        "CREATE FUNCTION linger() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN WHILE NOT EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.05); END LOOP; END'",
        "CREATE EVENT TRIGGER linger ON table_rewrite EXECUTE FUNCTION linger()");
    Script large = rig.table("large").snapshot(row(0, "a"));
    IntStream.range(1, MANY).forEach(id -> large.insert(id, "a"));
    large.columns("id bigint", "note text").insert(1L << 40, "b");
    Script other = rig.table("other").snapshot(row(1, "a"));
    rig.sink.set("drift.policy", "evolve").set("block.action", "fail").set("retry.timeout.ms", 0);
    rig.start();

    assertThat(rig.sink.awaitHeldTables()).contains("widening a column", "public.large");
    assertThat(rig.awaitBlocked(1).values()).singleElement().asString().contains("widening");
    other.insert(2, "b");
    rig.awaitNotes("other", "1 a", "2 b");

    rig.target.execute("INSERT INTO gate VALUES (true)");
    rig.awaitRows("SELECT count(*), max(id) FROM large", (MANY + 1) + " " + (1L << 40));
    rig.awaitRows(TROUBLED);
  }

  @Test
  void aSnapshotTakesThePlaceOfARefusedRowOnlyWhereNothingIsLostByThat() {
    rig.target.execute("CREATE TABLE notes (id int PRIMARY KEY, note text CHECK (note <> 'bad'))");
    Script notes = rig.table("notes").snapshot(row(0, "a"), row(1, "b")).update(1, "bad");
    Script versions = rig.table("versions", "write.mode", "history").snapshot(row(1, "\0"));
    IntStream.rangeClosed(2, MANY).forEach(id -> notes.insert(id, "gone"));
    rig.start();
    Map<String, String> reasons = rig.awaitBlocked(2);
    assertThat(reasons.get("notes")).contains("correct it at the source", "snapshot.version");
    assertThat(reasons.get("versions")).contains("errors.tolerance=all").doesNotContain("snapshot");

    versions.snapshot(row(1, "good"));
    notes.snapshot(row(1, "bad")).update(1, "good").snapshot(row(1, "good"), row(2, "c"));

    rig.awaitNotes("notes", "1 good", "2 c");
    rig.awaitRows(TROUBLED, "versions");
  }

  @Test
  void troubleWithNoMirrorToBlameIsRecordedAndHoldsOnlyItsOwnTopic() {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    Script spoiled = rig.table("spoiled").snapshot(row(1, "a")).flush();
    Script foreign = rig.table("foreign");
    String junk = "{\"schema\":{\"type\":\"string\"},\"payload\":\"x\"}";
    rig.pipeline.topics().send(spoiled.topic(), null, junk);
    rig.pipeline.topics().send(foreign.topic(), null, junk);
    spoiled.insert(2, "b");
    rig.start();
    assertThat(rig.sink.awaitHeldTables()).contains("Cannot read offset", "errors.tolerance=all");
    rig.awaitNotes("notes", "1 a");
    rig.table(new TableId("other", "notes"), rig.pipeline.topic("other.notes"), 1)
        .snapshot(row(9, "z"));
    rig.start();

    rig.awaitBlocked(3);
    notes.insert(2, "b");
    rig.awaitNotes("notes", "1 a", "2 b");
    rig.awaitNotes("spoiled", "1 a");
    assertThat(rig.committed(spoiled)).isLessThanOrEqualTo(1);
    try (SinkInspector target = new SinkInspector(rig.sink.config())) {
      assertThat(target.ledger(List.of()))
          .flatMap(entry -> entry.fault().map(Fault::kind).stream().toList())
          .containsExactlyInAnyOrder(
              FaultKind.UNREADABLE_RECORD, FaultKind.UNREADABLE_RECORD, FaultKind.UNUSABLE_MIRROR);
    }

    rig.askForDeadLetters();
    rig.sink.set("table.other.notes.target.table", "other_notes");
    rig.start();
    rig.awaitNotes("other_notes", "9 z");
    rig.awaitNotes("spoiled", "1 a", "2 b");
    rig.awaitRows("SELECT mirror FROM _rowtide_ledger WHERE state = 'blocked'");
    assertThat(rig.sink.failure()).isEmpty();
  }

  @Tag("long")
  @Test
  void aLockOnOneMirrorLetsTheOthersGoOn() {
    Script locked = rig.table("locked").snapshot(row(1, "a"));
    Script other = rig.table("other").snapshot(row(1, "a"));
    rig.sink.set("retry.timeout.ms", 4000).set("block.action", "fail");
    rig.start();
    rig.awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "2");

    try (Session rival = rig.target.open()) {
      rival.execute("BEGIN", "LOCK TABLE locked IN SHARE MODE");
      locked.insert(2, "b").flush();
      assertThat(rig.sink.awaitHeldTables()).contains("public.locked", "lock");
      other.insert(2, "b");
      rig.awaitNotes("other", "1 a", "2 b");
    }

    rig.awaitNotes("locked", "1 a", "2 b");
    rig.awaitRows(TROUBLED);
  }

  @Tag("long")
  @Test
  void aQuietMirrorThatCannotBeReadIsHeldUntilItCan() {
    rig.table("notes").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("notes", "1 a");

    rig.target.execute(
        "BEGIN; ALTER TABLE notes RENAME TO kept; CREATE VIEW notes AS SELECT 1 AS id WHERE 1 / 0 = 1; COMMIT");
    assertThat(rig.sink.awaitHeldTables()).contains("not a table");
    assertThat(rig.awaitBlocked(1).get("notes")).contains("not a table");

    rig.target.execute("BEGIN; DROP VIEW notes; ALTER TABLE kept RENAME TO notes; COMMIT");
    rig.awaitRows(TROUBLED);
  }

  @Tag("long")
  @Test
  void aHeldTableKeepsItsPlaceThroughRebalances() {
    Script held = rig.table("held").snapshot(row(0, "a")).columns("id integer");
    IntStream.rangeClosed(1, MANY).forEach(held::insert);
    rig.sink.set("tasks.max", 2).set("consumer.override.metadata.max.age.ms", 500);
    rig.start();
    String trace = rig.sink.awaitHeldTables();

    rig.table("late").snapshot(row(1, "a"));
    rig.awaitNotes("late", "1 a");
    rig.runSqlOf(trace);
    rig.table("later").snapshot(row(1, "a"));

    rig.awaitNotes("later", "1 a");
    rig.awaitLedger("held", "state, inserted", "streaming " + (MANY + 1));
  }

  /** This JVM stands for a worker that has the connector and none of its tasks. */
  @Tag("long")
  @Test
  void aConnectorOnAnotherWorkerLearnsOfAHeldTableFromTheLedger() {
    rig.table("held").snapshot(row(0, "a")).columns("id integer").insert(1);
    rig.start();
    Map<String, String> config = rig.sink.config();

    try (SinkFaults elsewhere =
        new SinkFaults(new Settings(SinkSettings.ALL, config), SqlStores.of(config))) {
      List<Fault> found =
          Wait.atMost(Duration.ofSeconds(30)).until(elsewhere::find, faults -> !faults.isEmpty());

      assertThat(found).map(Fault::table).containsExactly(new TableId("public", "held"));
    }
  }

  @Tag("long")
  @Test
  void aRevokedGrantHoldsOneMirrorUntilItIsGivenAgain() {
    String role = rig.pipeline.prefix() + "_writer";
    rig.target.execute(
        "CREATE ROLE %s LOGIN PASSWORD 'writer-secret'".formatted(role),
        "GRANT ALL ON SCHEMA public TO " + role);
    Script revoked = rig.table("revoked").snapshot(row(1, "a"));
    Script other = rig.table("other").snapshot(row(1, "a"));
    rig.sink.set("connection.user", role).set("connection.password", "writer-secret");
    rig.start();
    rig.awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "2");

    rig.target.execute("REVOKE ALL ON revoked FROM " + role);
    revoked.insert(2, "b");
    assertThat(rig.sink.awaitHeldTables()).contains("public.revoked", "permission denied");
    assertThat(rig.awaitBlocked(1)).containsOnlyKeys("revoked");
    other.insert(2, "b");
    rig.awaitNotes("other", "1 a", "2 b");

    rig.target.execute("GRANT ALL ON revoked TO " + role);
    rig.awaitNotes("revoked", "1 a", "2 b");
    rig.awaitRows(TROUBLED);
  }

  @Test
  void theTaskFailsIfItIsToldTo() {
    rig.table("held").snapshot(row(0, "a")).columns("id integer").insert(1);
    rig.sink.set("block.action", " Fail ");
    rig.start();

    assertThat(rig.sink.awaitFailure()).contains("column note is gone", "restart the task");
    assertThat(rig.sink.status().orElseThrow().tasks().get(0).state()).isEqualTo(State.FAILED);
  }

  private void droppedColumn() {
    Script held = rig.table("held").snapshot(row(0, "a")).columns("id integer");
    IntStream.rangeClosed(1, MANY).forEach(held::insert);
    Script other = rig.table("other").snapshot(row(1, "a"));
    int logged = rig.workerLog().length();
    rig.start();

    String trace = rig.sink.awaitHeldTables();
    assertThat(trace).contains("public.held", "column note is gone");
    other.insert(2, "b");
    held.insert(MANY + 1);
    rig.awaitNotes("other", "1 a", "2 b");
    rig.pipeline.await("the other table's commit", () -> rig.committed(other) == 2);
    assertThat(rig.committed(held)).isLessThanOrEqualTo(1);

    rig.runSqlOf(trace);
    rig.awaitLedger("held", "state, inserted, duplicates", "streaming %s 0".formatted(MANY + 2));
    rig.awaitRows(TROUBLED);
    rig.pipeline.await("the held table's commit", () -> rig.committed(held) == MANY + 2);
    assertThat(rig.workerLog().substring(logged)).containsOnlyOnce("public.held is held");

    rig.pipeline.worker().client().restart(rig.sink.name());
    rig.pipeline.await("a clean status", () -> rig.sink.failure().isEmpty());
  }
}
