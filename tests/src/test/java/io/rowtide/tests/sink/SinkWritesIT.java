package io.rowtide.tests.sink;

import static io.rowtide.tests.fixture.Capability.TRAILING_SPACES_IN_KEYS;
import static io.rowtide.tests.fixture.Capability.UNBOUNDED_DECIMALS;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class SinkWritesIT {
  private static final List<String> STRATEGIES = List.of("auto", "merge", "delete_insert");

  private final Target target;
  @AutoClose private final SinkRig rig;

  SinkWritesIT(Target target) {
    this.target = target;
    rig = new SinkRig(target);
  }

  @Test
  void theLastChangeOfEachKeyWinsUnderEachStrategy() {
    String padded = target.has(TRAILING_SPACES_IN_KEYS) ? "k " : "k_";
    List<Runnable> later = new ArrayList<>();
    for (String strategy : STRATEGIES) {
      Script notes = table("notes", strategy).columns("id integer", "note text", "body text");
      notes.snapshot(row(1, "a", "big1"), row(2, "b", "big2"), row(3, "c", "big3"));
      Script links = table("links", strategy).columns("a integer", "b integer").key("a", "b");
      links.snapshot(row(1, 1), row(1, 2));
      Script prices = table("prices", strategy).columns("id numeric", "note text");
      prices.snapshot(row(new BigDecimal("1.0"), "short"));
      Script words = table("words", strategy).columns("id text", "note integer");
      words.snapshot(row("k", 1), row("é", 2));
      later.add(
          () -> {
            notes.update(1, "kept body", Unchanged.CELL);
            notes.delete(2).insert(2, "must not inherit", Unchanged.CELL);
            notes.update(3, null, null);
            notes.insert(4, "new", "big4").update(4, "merged", Unchanged.CELL);
            notes.insert(5, "x", "x").update(5, "y", "y").delete(5).insert(5, "again", "\t\\N\n'");
            notes.update(6, "not there yet", Unchanged.CELL);
            links.update(1, 1).delete(1, 2).insert(2, 2);
            prices.delete(new BigDecimal("1.0")).insert(new BigDecimal("1.00"), "long");
            words.update("K", 3).update(padded, 4).update("e", 5).delete("É").delete("k  ");
          });
    }
    rig.start();
    rig.awaitRows("SELECT count(*) FROM _rowtide_ledger WHERE state = 'streaming'", "12");
    rig.sink.stop();

    later.forEach(Runnable::run);
    rig.start();

    for (String strategy : STRATEGIES) {
      rig.awaitRows(
          "SELECT id, note, body, _op FROM notes_" + strategy + " ORDER BY id",
          "1 kept body big1 U",
          "3 null null U",
          "4 merged big4 U",
          "5 again \t\\N\n' I");
      rig.awaitRows("SELECT a, b FROM links_" + strategy + " ORDER BY a", "1 1", "2 2");
      rig.awaitRows("SELECT note FROM prices_" + strategy + " WHERE id = 1", "long");
      rig.awaitRows(
          "SELECT id FROM words_" + strategy + " ORDER BY note", "k", "é", "K", padded, "e");
      rig.awaitLedger("notes_" + strategy, "inserted, updated, deleted", "7 5 2");
    }
    assertThat(rig.rows("SELECT mirror FROM _rowtide_ledger WHERE applied_at IS NULL")).isEmpty();
    if (target.has(UNBOUNDED_DECIMALS)) {
      rig.awaitNotes("prices_auto", "1.00 long");
    }
  }

  @Test
  void largeAndWideBatchesTakeTheBulkPathAndSurviveAConflict() {
    for (String strategy : STRATEGIES) {
      Script notes = table("notes", strategy).columns("id integer", "note text", "body text");
      notes.snapshot(
          IntStream.range(0, 1000).mapToObj(id -> row(id, "a", "\\\t")).toArray(Row[]::new));
      IntStream.range(0, 250).forEach(id -> notes.delete(id));
      IntStream.range(250, 500).forEach(id -> notes.update(id, "patched", Unchanged.CELL));
      IntStream.range(500, 750).forEach(id -> notes.update(id, "updated", null));
      IntStream.range(999, 1500).forEach(id -> notes.insert(id, "inserted", ""));
    }
    Script wide = rig.table("wide");
    wide.columns(
        IntStream.range(0, 300).mapToObj(i -> "c" + i + " integer").toArray(String[]::new));
    for (int id = 0; id < 250; id++) {
      wide.update(IntStream.range(id, id + 300).boxed().toArray());
    }
    rig.sink.set("consumer.override.max.poll.records", 5000);
    rig.sink.set("consumer.override.max.partition.fetch.bytes", 16 << 20);
    rig.start();

    for (String strategy : STRATEGIES) {
      rig.awaitRows(
          "SELECT note, body, count(*) FROM notes_" + strategy + " GROUP BY note, body ORDER BY 1",
          "a \\\t 249",
          "inserted  501",
          "patched \\\t 250",
          "updated null 250");
    }
    rig.awaitRows("SELECT count(*), max(c299) FROM wide", "250 548");
  }

  @Test
  void snapshotsSweepGhostsAndTruncatesKeepOnlyLaterRows() {
    Script notes = rig.table("notes").snapshot(row(1, "ghost"), row(2, "b"));
    Script empty = rig.table("bare").snapshot();
    rig.start();
    rig.awaitNotes("notes", "1 ghost", "2 b");
    rig.awaitNotes("bare");

    rig.target.execute("INSERT INTO notes (id, note) VALUES (9, 'by hand')");
    notes.snapshot(row(2, "b"), row(3, "c"));
    empty.insert(1, "before").truncate().insert(2, "after");
    rig.awaitNotes("notes", "2 b", "3 c");
    rig.awaitNotes("bare", "2 after");

    notes.snapshot();
    rig.awaitNotes("notes");
  }

  @Test
  void aSpreadTableIsAppliedByOffsetAndRefusesWhatNeedsOneOrder() {
    TableId id = new TableId("public", "notes");
    Script notes = rig.table(id, rig.pipeline.topic("notes"), 2);
    Script swept = rig.table(new TableId("public", "swept"), rig.pipeline.topic("swept"), 2);
    notes.spreadTo(0).snapshot(row(1, "a")).spreadTo(1).insert(2, "b").update(2, "c");
    swept.spreadTo(1).snapshot(row(1, "ghost"));
    rig.sink.expectHeldTables().set("tasks.max", 2).set("gap.wait.ms", 500);
    rig.start();
    rig.awaitNotes("notes", "1 a", "2 c");
    rig.awaitNotes("swept", "1 ghost");

    swept.spreadTo(0).snapshot(row(2, "b"));
    rig.awaitRows("SELECT mirror FROM _rowtide_ledger WHERE state = 'blocked'", "swept");
    notes.spreadTo(0).truncate();

    assertThat(rig.awaitBlocked(2).get("notes"))
        .contains("a truncate of public.notes", "several partitions");
    assertThat(rig.rows("SELECT count(*) FROM notes")).containsExactly("2");
  }

  private Script table(String stem, String strategy) {
    String name = stem + "_" + strategy;
    rig.sink.set("table.public." + name + ".upsert.strategy", strategy);
    return rig.table(name);
  }
}
