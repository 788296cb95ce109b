package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink finds out about tables that have no further event. */
class SinkQuietTablesIT {
  private static final String STATES = "SELECT mirror, state FROM _rowtide_ledger ORDER BY mirror";

  @AutoClose private SinkRig rig = new SinkRig();

  @Test
  void retentionIsAGapOnlyIfItTakesWhatTheSinkHasNotRead() {
    Script lost = rig.table("lost").snapshot(row(1, "a"), row(2, "b"));
    Script half = rig.table("half").snapshot(row(1, "a"), row(2, "b"));
    Script spread = rig.table("spread").spreadTo(0).snapshot(row(1, "a"), row(2, "b"));
    Script read = rig.table("read").snapshot(row(1, "a"), row(2, "b")).delete(2).replayFrom(0);
    rig.sink.set("gap.wait.ms", 1000);
    rig.start();
    rig.awaitLedger("read", "read_offset", "7");
    commitAnEmptyKey(read);
    rig.awaitLedger("read", "read_offset", "9");
    rig.awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "8");

    rig.sink.stop();
    rig.expire(lost.delete(2), -1);
    // The delete goes, and its tombstone stays.
    rig.expire(half.delete(2), 3);
    rig.expire(spread.delete(2).insert(3, "c"), 4);
    rig.expire(read, -1);
    rig.sink.resume();

    assertThat(rig.sink.awaitHeldTables())
        .contains("Retention removed them", "snapshot.version")
        .doesNotContain("public.read");
    rig.awaitRows(STATES, "half gap", "lost gap", "read streaming", "spread gap");
    assertThat(rig.rows("SELECT id FROM spread ORDER BY id")).containsExactly("1", "2");

    lost.snapshot(row(1, "a"));
    half.snapshot(row(1, "a"));
    spread.snapshot(row(1, "a"), row(3, "c"));
    rig.start();
    rig.awaitRows("SELECT DISTINCT state FROM _rowtide_ledger", "streaming");
    rig.awaitNotes("lost", "1 a");
    rig.awaitNotes("spread", "1 a", "3 c");
  }

  @Tag("long")
  @Test
  void aSinkThatStartsWithoutItsTargetStillFindsTheLoss() {
    Script notes = rig.table("notes").spreadTo(0).snapshot(row(1, "a"), row(2, "b"));
    rig.start();
    rig.awaitLedger("notes", "state", "streaming");
    rig.sink.stop();
    rig.expire(notes.delete(2), -1);
    String allow = "ALTER DATABASE " + rig.target.name() + " ALLOW_CONNECTIONS ";
    int logged = rig.workerLog().length();
    rig.pipeline.source().execute(allow + "false");
    rig.sink.resume();
    rig.pipeline.await(
        "the outage", () -> rig.workerLog().indexOf("Cannot use the target", logged) > 0);
    rig.pipeline.source().execute(allow + "true");

    rig.awaitLedger("notes", "state", "gap");
  }

  @Test
  void aTargetThatGoesBackIsCaughtUpWithNoSnapshot() {
    Script quiet = rig.table("quiet").snapshot(row(1, "a"), row(2, "b"));
    Script busy = rig.table("busy").snapshot(row(1, "a"));
    Script spread = rig.table("spread").spreadTo(0).snapshot(row(1, "a"));
    rig.start();
    rig.awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "4");
    List<String> tables = List.of("quiet", "busy", "spread", "_rowtide_ledger");
    tables.forEach(
        table -> rig.target.execute("CREATE TABLE old_%1$s AS TABLE %1$s".formatted(table)));
    String restore =
        tables.stream()
            .map("DELETE FROM %1$s; INSERT INTO %1$s TABLE old_%1$s;"::formatted)
            .collect(Collectors.joining(" ", "BEGIN; DROP TABLE late; ", " COMMIT"));
    quiet.delete(2);
    busy.update(1, "b");
    spread.update(1, "b");
    Script late = rig.table("late").snapshot(row(1, "a"));
    rig.awaitRows("SELECT sum(inserted + updated + deleted) FROM _rowtide_ledger", "8");
    Runnable equal =
        () -> {
          rig.awaitNotes("quiet", "1 a");
          rig.awaitNotes("busy", "1 b", "2 c");
          rig.awaitNotes("spread", "1 b", "2 c");
          rig.awaitNotes("late", "1 a");
          rig.awaitRows("SELECT DISTINCT state FROM _rowtide_ledger", "streaming");
        };

    rig.target.execute(restore);
    busy.insert(2, "c");
    spread.insert(2, "c");
    equal.run();

    rig.pipeline.await("the commits", () -> rig.committed(quiet) == 4 && rig.committed(late) == 1);
    rig.sink.stop();
    rig.target.execute(restore);
    rig.sink.resume();
    equal.run();
  }

  @Test
  void anIdleSinkFindsWhatWasDoneToItsTarget() {
    Script restored = rig.table("restored").snapshot(row(1, "a"));
    rig.table("dropped").snapshot(row(1, "a"));
    rig.table("emptied").snapshot(row(1, "a"), row(2, "b")).delete(2);
    rig.table("orphan").snapshot(row(1, "a")).depart();
    rig.sink.set("gap.wait.ms", 1500).set("target.table", "{schema}.{table}");
    rig.start();
    rig.awaitLedger("restored", "inserted", "1");
    rig.target.execute(
        "CREATE TABLE backup AS SELECT * FROM _rowtide_ledger WHERE mirror = 'restored'");
    restored.update(1, "b");
    rig.awaitNotes("restored", "1 b");
    rig.awaitRows(
        STATES, "dropped streaming", "emptied streaming", "orphan orphaned", "restored streaming");
    rig.awaitLedger("emptied", "read_offset", "4");

    rig.target.execute(
        "BEGIN; DROP TABLE dropped, orphan; DELETE FROM emptied; UPDATE restored SET note = 'a';"
            + " DELETE FROM _rowtide_ledger WHERE mirror = 'restored'; INSERT INTO _rowtide_ledger TABLE backup; COMMIT");

    assertThat(rig.sink.awaitHeldTables()).contains("dropped or emptied", "snapshot.version");
    rig.awaitRows(STATES, "dropped gap", "emptied gap", "orphan released", "restored streaming");
    rig.awaitNotes("restored", "1 b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "history"})
  void anUpdateWhoseRowWasDeletedByHandIsAGap(String mode) {
    Script notes =
        rig.table("notes", "write.mode", mode).columns("id integer", "note text", "body text");
    notes.snapshot(row(1, "a", "big"), row(2, "b", "big"), row(3, "c", "big"));
    rig.start();
    rig.awaitLedger("notes", "state", "streaming");
    rig.target.execute("DELETE FROM notes WHERE id = 2");

    notes
        .update(1, "x", Unchanged.CELL)
        .update(2, "y", Unchanged.CELL)
        .update(3, "z", Unchanged.CELL);

    rig.awaitLedger("notes", "state, updated", "gap 1");
    assertThat(rig.reason("notes")).contains("offset 4", "lacks the row", "snapshot.version");
    notes.snapshot(row(1, "x", "big"), row(2, "y", "big"), row(3, "z", "big"));
    rig.awaitLedger("notes", "state", "streaming");
    rig.awaitRows("SELECT note, body FROM notes WHERE id = 2", "y big");
  }

  @Test
  void aTableThatLeftItsSourceIsOrphanedUntilItIsLetGoOrComesBack() {
    Script back = rig.table("back").snapshot(row(1, "a")).depart();
    Script gone = rig.table("gone").snapshot(row(1, "a")).depart();
    rig.table("short").snapshot(row(1, "a")).losingNext().insert(2, "b").depart();
    rig.start();
    rig.awaitRows(STATES, "back orphaned", "gone orphaned", "short gap");
    assertThat(rig.reason("gone")).contains("public.gone", "rowtide release");
    assertThat(rig.reason("short")).contains("last events are missing", "gaps.allowed=true");

    try (SinkInspector target = new SinkInspector(rig.sink.config())) {
      LedgerSummary orphan =
          target.ledger(List.of()).stream()
              .filter(entry -> entry.mirror().name().equals("gone"))
              .findAny()
              .orElseThrow();
      assertThat(target.release(orphan)).isTrue();
      assertThat(target.ledger(List.of())).hasSize(2);
    }
    gone.replayFrom(0);
    back.snapshot(row(2, "new")).replayFrom(0);
    rig.sink.set("table.public.short.gaps.allowed", true);
    rig.start();

    rig.awaitRows(
        "SELECT mirror, state, read_offset FROM _rowtide_ledger ORDER BY mirror",
        "back streaming 6",
        "gone released 4",
        "short orphaned 2");
    rig.awaitNotes("gone", "1 a");
    rig.awaitNotes("back", "2 new");
  }

  @Test
  void aTopicThatWasMadeAgainIsAGapUntilTheChainGoesOn() {
    Script notes = rig.table("notes").snapshot(row(1, "a"), row(2, "b"));
    rig.start();
    rig.awaitLedger("notes", "state", "streaming");
    rig.sink.stop();
    Topics.join(rig.pipeline.topics().admin().deleteTopics(List.of(notes.topic())).all());
    rig.pipeline.await(
        "the topic to go", () -> !rig.pipeline.topics().names().contains(notes.topic()));
    rig.table("notes");
    rig.sink.resume();

    rig.awaitLedger("notes", "state", "gap");
    assertThat(rig.reason("notes")).contains("deleted and made again");
    notes.insert(3, "c");
    rig.awaitLedger("notes", "state, kafka_offset", "streaming 0");
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void anOlderLedgerIsTakenUpAndItsMirrorsAreWatched(Target engine) {
    rig.close();
    rig = new SinkRig(engine);
    Script notes = rig.table("notes").snapshot(row(1, "a"), row(2, "b")).delete(2);
    rig.start();
    rig.pipeline.await("the commit", () -> rig.committed(notes) == 4);
    rig.sink.stop();
    Topics.join(
        rig.pipeline
            .topics()
            .admin()
            .alterConsumerGroupOffsets(
                "connect-" + rig.sink.name(),
                Map.of(new TopicPartition(notes.topic(), 0), new OffsetAndMetadata(4)))
            .all());
    rig.target.execute(
        Stream.of("hidden_columns", "stale_seq", "transforms", "incomplete_until_ms", "read_offset")
            .map("ALTER TABLE _rowtide_ledger DROP COLUMN "::concat)
            .toArray(String[]::new));
    rig.expire(notes, -1);
    rig.sink.resume();
    rig.awaitLedger("notes", "state, read_offset", "streaming 4");

    rig.target.execute("DELETE FROM notes");

    rig.awaitLedger("notes", "state", "gap");
  }

  /** Writes a record that is no event in a transaction, which a marker then ends. */
  private void commitAnEmptyKey(Script script) {
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                rig.pipeline.worker().broker().bootstrapServers(),
                "transactional.id",
                script.topic()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      Topics.join(producer.send(new ProducerRecord<>(script.topic(), null, null)));
      producer.commitTransaction();
    }
  }
}
