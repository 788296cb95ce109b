package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.NotRun;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run keeps in its state folder, and what becomes of it when that is not enough. */
class RunStateIT extends RunCase {
  private static final String ALL = "streams: {public.*: {mode: change-capture}}\n";

  @Test
  void killedRunWritesNoMoreAndItsHeldTableLosesNoVersion() throws Exception {
    create("kept", "versions");
    write(
        """
        streams:
          public.*: {mode: change-capture}
          public.versions: {mode: change-capture, target_options: {write_mode: history}}
        """);
    Process run = startRun();
    awaitStatus(0, "public.kept", "public.versions");
    source.execute(
        "ALTER TABLE versions DROP note", "UPDATE versions SET n = 2", "UPDATE versions SET n = 3");
    Wait.until("the held rows to be written", () -> !recordFiles().isEmpty());
    source.execute("UPDATE versions SET n = 4; INSERT INTO kept VALUES (2, 2)");
    databases.awaitMirrored("kept");

    assertThat(run.descendants()).isEmpty();
    run.destroyForcibly().waitFor();
    String written = source.value("SELECT pg_current_wal_lsn()");
    source.execute("UPDATE versions SET n = 5; INSERT INTO kept VALUES (3, 3)");
    Wait.until(
        "the slot to have no reader",
        () -> source.number(ofSlot("count(*) FILTER (WHERE active)")) == 0);
    assertThat(target.number("SELECT count(*) FROM kept")).isEqualTo(2);

    target.execute("ALTER TABLE versions DROP note");
    assertThat(rowtide(0, "run", "--once")).doesNotContain("snapshot of");
    assertThat(target.column("SELECT n FROM versions ORDER BY _seq"))
        .containsExactly("1", "2", "3", "4", "5");
    assertThat(databases.differences(Table.named("kept"))).isEmpty();
    assertThat(recordFiles()).as("applied rows").isEmpty();

    assertThat(rowtide(0, "run", "--once")).contains("Caught up: 0 inserted, 0 updated");
    Wait.until(
        "the log to be released",
        () -> source.number(ofSlot("max(confirmed_flush_lsn) - '%s'".formatted(written))) >= 0);
  }

  @Test
  void fullDiskEndsTheRunAndLosesNothing() throws Exception {
    Path full = Path.of("/dev/full");
    if (Files.notExists(full)) {
      throw NotRun.because("This system has no /dev/full to stand for a full disk. Use Linux.");
    }
    create("kept");
    write(ALL);
    CompletableFuture<Outcome> run =
        CompletableFuture.supplyAsync(() -> Outcome.of(environment(), "", "run", file()));
    databases.awaitMirrored("kept");

    Path next = state().resolve("state.json.new");
    Wait.until("the disk to fill", () -> tryToLink(next, full));
    source.execute("INSERT INTO kept VALUES (2, 2)");
    assertThat(run.get(30, TimeUnit.SECONDS).expect(2))
        .contains("The disk of the state folder %s is full.".formatted(state()));

    Files.delete(next);
    source.execute("INSERT INTO kept VALUES (3, 3)");
    rowtide(0, "run", "--once");
    assertThat(databases.differences(Table.named("kept"))).isEmpty();
  }

  @Test
  void restoredTargetIsMendedByASnapshot() throws IOException {
    create("kept");
    write(ALL + "sink_settings: {gap.wait.ms: 0}");
    rowtide(0, "run", "--once");
    List<String> tables =
        target.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    target.execute("CREATE SCHEMA backup");
    tables.forEach(
        name -> target.execute("CREATE TABLE backup.%1$s AS TABLE %1$s".formatted(name)));
    source.execute("INSERT INTO kept VALUES (2, 2); DELETE FROM kept WHERE id = 1");
    rowtide(0, "run", "--once");

    tables.forEach(
        name ->
            target.execute("TRUNCATE %1$s; INSERT INTO %1$s TABLE backup.%1$s".formatted(name)));
    target.execute("DROP SCHEMA backup CASCADE");
    assertThat(rowtide(0, "run", "--once")).contains("Mending that with a new snapshot");
    assertThat(databases.differences(Table.named("kept"))).isEmpty();
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"event", "batch"})
  void rowThatTheTargetRefusesGoesToAFile(String format) throws IOException {
    create("kept");
    write(
        """
        streams: {public.kept: {mode: change-capture, source_settings: {record.format: %s}}}
        sink_settings:
          errors.tolerance: all
          errors.deadletterqueue.topic.name: refused
          transforms: route
          transforms.route.type: org.apache.kafka.connect.transforms.RegexRouter
          transforms.route.regex: (.*)
          transforms.route.replacement: $1
        """
            .formatted(format));
    rowtide(0, "run", "--once");
    target.execute("ALTER TABLE kept ADD CHECK (n < 10)");
    source.execute("INSERT INTO kept VALUES (2, 20), (3, 3)");

    assertThat(rowtide(1, "run", "--once")).contains("1 flagged");
    assertThat(target.column("SELECT id FROM kept ORDER BY id")).containsExactly("1", "3");
    assertThat(Files.readAllLines(state().resolve("dead-letters/refused.jsonl")))
        .singleElement()
        .asString()
        .contains("public.kept", "\"reason\":", format.equals("event") ? "\"n\":20" : "T2JqA");
  }

  @Tag("long")
  @Test
  void otherCommandsReachARunAndAPauseKeepsRowsOnTheDisk() throws Exception {
    create("kept");
    write(ALL);
    Process run = startRun();
    awaitStatus(0, "current");
    rowtide(0, "pause");
    source.execute("INSERT INTO kept VALUES (2, 2)");
    Wait.until("the rows to be written", () -> !recordFiles().isEmpty());
    assertThat(rowtide(1, "status")).contains("It is paused");
    assertThat(target.number("SELECT count(*) FROM kept")).isOne();

    rowtide(0, "resume");
    databases.awaitMirrored("kept");
    Wait.until("the applied rows to go", () -> recordFiles().isEmpty());
    run.destroy();
    run.waitFor();
    assertThat(output()).doesNotContain("rowtide:", "Exception");
    assertThat(rowtide(0, "run", "--once")).contains("Caught up: 0 inserted");
  }

  private static String ofSlot(String value) {
    return "SELECT %s FROM pg_replication_slots WHERE database = current_database()"
        .formatted(value);
  }

  /** The run has a file of that name for a moment at each writing. */
  private static boolean tryToLink(Path link, Path to) throws IOException {
    try {
      Files.createSymbolicLink(link, to);
      return true;
    } catch (FileAlreadyExistsException inUse) {
      return false;
    }
  }
}
