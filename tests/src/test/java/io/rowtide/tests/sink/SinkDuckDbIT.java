package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.engine.duckdb.DuckDbTargetEngine;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** This JVM is the other process that wants the worker's file. */
class SinkDuckDbIT {
  private static final String MARKER = "s3cret-duckdb-value";

  @AutoClose private final SinkRig rig = new SinkRig(Target.DUCKDB);

  @Test
  void theFileIsAwaitedWhileHeldAndReleasedWhenAllTasksAreIdle() {
    List<Script> tables =
        IntStream.range(0, 12).mapToObj(i -> rig.table("t" + i).snapshot(row(1, "a"))).toList();
    String queue = rig.askForDeadLetters();
    rig.sink.set("tasks.max", 3);
    rig.sink.set(
        "consumer.override.partition.assignment.strategy",
        "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    int logged = rig.workerLog().length();
    try (Session reader = rig.target.open()) {
      rig.start();
      rig.pipeline.await(
          "a retry", () -> rig.workerLog().indexOf("another process has the file", logged) > 0);
      assertThat(reader.rows("SHOW TABLES")).isEmpty();
    }
    rig.awaitRows("SELECT state, sum(inserted) FROM _rowtide_ledger GROUP BY 1", "streaming 12");

    tables.forEach(table -> table.insert(2, "b").flush());
    rig.pipeline.await(
        "the commit", () -> tables.stream().allMatch(table -> rig.committed(table) == 2));
    long startNanos = System.nanoTime();
    assertThat(rig.rows("SELECT sum(inserted) FROM _rowtide_ledger")).containsExactly("24");
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(Duration.ofSeconds(5));
    assertThat(rig.pipeline.topics().read(queue)).isEmpty();
  }

  /** An idle sink opens the file again only if this stamp has changed. */
  @Test
  void readingTheFileLeavesItsChangeStampAndWritingDoesNot() {
    rig.target.execute("CREATE TABLE t (id int)");
    DuckDbTargetEngine engine = new DuckDbTargetEngine(new Login(rig.target.login().url(), "", ""));
    String before = engine.changeStamp().orElseThrow();

    rig.rows("SELECT * FROM t");
    assertThat(engine.changeStamp()).contains(before);
    rig.target.execute("INSERT INTO t VALUES (1)");
    assertThat(engine.changeStamp().orElseThrow()).isNotEqualTo(before);
  }

  @Test
  void tablesThatCouldLoseRowsAreRefusedAndNoValueLeaks() {
    rig.target.execute(
        "CREATE TABLE second (id int PRIMARY KEY, note text UNIQUE)",
        "CREATE TABLE loose (id text COLLATE nocase PRIMARY KEY, note int)");
    rig.table("second").snapshot(row(1, MARKER)).update(2, MARKER);
    rig.table("loose").columns("id text", "note integer").snapshot(row("k", 1), row("K", 2));
    rig.table("twins").columns("id integer", "note text", "Note text").snapshot(row(1, "a", "b"));
    rig.table("Notes").snapshot();
    rig.table(new TableId("public", "Line\"Item?.%s{x}'"), rig.pipeline.topic("i"), 1)
        .columns("order interval", "A?\"%s text", "rowid integer")
        .snapshot(row("P1D", "a", 7))
        .update("P1D", "b", 8);
    rig.table("far").snapshot(row(1, "a"));
    rig.sink.expectHeldTables().set("table.public.far.target.table", rig.target.name() + ".far");
    rig.start();

    Map<String, String> reasons = rig.awaitBlocked(3);
    assertThat(reasons.get("second")).contains("unique", "offset 1");
    assertThat(reasons.get("twins")).contains("note and Note");
    assertThat(reasons + rig.workerLog()).doesNotContain(MARKER);
    rig.awaitNotes("second", "1 " + MARKER);
    rig.awaitNotes("%1$s.%1$s.far".formatted(rig.target.name()), "1 a");
    rig.awaitRows("SELECT \"order\", _source_rowid FROM \"Line\"\"Item?.%s{x}'\"", "P1D 8");
    rig.awaitLedger("notes", "state", "streaming");

    rig.runSqlOf(reasons.get("loose"));
    rig.table("notes").snapshot(row(1, "a"));
    rig.sink.set("table.public.notes.block.action", "fail");
    rig.start();
    assertThat(rig.sink.awaitFailure()).contains("which mirrors public.Notes");
    rig.sink.unset("table.public.notes.block.action");
    rig.start();
    rig.awaitRows("SELECT id FROM loose ORDER BY note", "k", "K");
  }

  @Test
  void anUpdateToAnIntervalThatComparesEqualIsWritten() {
    List<String> strategies = List.of("auto", "merge");
    List<Script> tables = strategies.stream().map(rig::table).toList();
    for (Script table : tables) {
      table.columns("id integer", "span interval", "note text");
      table.snapshot(row(1, "P1D", "a"), row(2, "P1M", "b"));
    }
    rig.sink.set("table.public.merge.upsert.strategy", "merge");
    rig.start();
    rig.awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "4");

    for (Script table : tables) {
      table.update(1, "PT24H", "a").update(2, "P30D", Unchanged.CELL);
    }

    for (String name : strategies) {
      rig.awaitRows(
          "SELECT span::text, note FROM \"" + name + "\" ORDER BY id", "24:00:00 a", "30 days b");
    }
  }

  @Test
  void aDecimalThatOutgrowsTheTargetKeepsItsScale() {
    BigDecimal fine = new BigDecimal("0." + "1".repeat(25));
    Script notes = rig.table("notes").columns("id integer", "note numeric(30,25)");
    notes.snapshot(row(1, fine)).columns("id integer", "note numeric").insert(2, fine);
    rig.start();

    rig.awaitNotes("notes", "1 " + fine, "2 " + fine);
  }

  @Test
  void validationRefusesWhatIsNotAWritableFile() {
    String url = rig.target.login().url();
    assertThat(rig.sink.validate()).isEmpty();

    assertThat(problemWith("jdbc:duckdb:")).contains("in memory");
    assertThat(problemWith(url + ";access_mode=read_only")).contains("read-only");
    assertThat(problemWith(url + ".absent/mirror.duckdb")).contains("No such file or directory");
  }

  private String problemWith(String url) {
    return rig.sink.set("connection.url", url).validate().get("connection.url").get(0);
  }
}
