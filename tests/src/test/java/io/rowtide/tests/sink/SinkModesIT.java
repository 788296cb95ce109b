package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.fixture.Capability.VISIBLE_UNIQUE_KEYS;
import static io.rowtide.tests.sink.Script.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Every mode is given the same events. */
@ParameterizedClass
@EnumSource(Target.class)
class SinkModesIT {
  private static final List<String> MODES = List.of("soft_delete", "history", "append");

  private final Target target;
  @AutoClose private final SinkRig rig;

  SinkModesIT(Target target) {
    this.target = target;
    rig = new SinkRig(target);
  }

  @Test
  void eachKindOfEventHasItsMeaningInEachMode() {
    for (String mode : MODES) {
      logged(filtered("batched", mode));
      refreshed(table("refreshed", mode));
    }
    rig.table("keyless", "write.mode", "append")
        .key()
        .snapshot(row(1, "a"), row(1, "a"))
        .delete(1)
        .truncate()
        .update(2, CELL)
        .snapshot(row(3, "c"));
    rig.table("daily", "write.mode", "append")
        .key()
        .reading(Scope.SWAP)
        .snapshot(row(1, "a"))
        .begin(row(9, "abandoned"))
        .snapshot(row(1, "a"));
    rig.table("queried", "write.mode", "history")
        .reading(Scope.SWEEP)
        .snapshot(row(1, "k"))
        .update(1, "k")
        .update(1, "K")
        .update(1, "K")
        .update(1, "K ")
        .update(1, null)
        .delete(1)
        .insert(1, null);
    rig.start();
    awaitLogged("batched");
    awaitRefreshed();
    rig.awaitRows(
        "SELECT id, note, _op FROM keyless ORDER BY _seq, _op DESC",
        "1 a S",
        "1 a S",
        "1 null D",
        "null null T",
        "2 null U",
        "null null T",
        "3 c S");
    rig.awaitRows("SELECT id, _op FROM daily ORDER BY _seq, _op DESC", "1 S", "null T", "1 S");
    rig.awaitRows("SELECT note FROM queried ORDER BY _seq", "k", "K", "K ", "null", "null");
  }

  @Test
  @Tag("long")
  void itMeansTheSameInABatchOfItsOwn() {
    MODES.forEach(mode -> logged(filtered("single", mode)));
    rig.sink.set("consumer.override.max.poll.records", 1);
    rig.start();
    awaitLogged("single");
  }

  @Test
  @Tag("long")
  void largeBatchesTakeTheBulkPath() {
    for (String mode : MODES) {
      Script many = table("many", mode);
      Row[] rows =
          IntStream.range(0, 1000).mapToObj(id -> row(id, "a", "body")).toArray(Row[]::new);
      many.snapshot(rows);
      IntStream.range(0, 300).forEach(id -> many.delete(id));
      IntStream.range(300, 600).forEach(id -> many.update(id, "b", CELL));
      many.snapshot(Arrays.copyOf(rows, 900));
    }
    rig.sink
        .set("consumer.override.max.poll.records", 5000)
        .set("consumer.override.max.partition.fetch.bytes", 16 << 20);
    rig.start();
    rig.awaitRows(
        "SELECT note, body, _op, count(*) FROM many_soft_delete GROUP BY note, body, _op ORDER BY 3",
        "a body D 100",
        "a body S 900");
    rig.awaitRows(
        "SELECT count(*), count(_valid_to), count(body) FROM many_history", "1900 1000 1900");
    rig.awaitRows(
        "SELECT _op, count(*), count(body) FROM many_append GROUP BY _op ORDER BY 1",
        "D 400 0",
        "S 1900 1900",
        "U 300 300");
  }

  /** A plan that scanned the table for each row would outlast the wait. */
  @Test
  @Tag("long")
  void aTableThatOutgrowsItsStatisticsAndHasAHotKeyKeepsUp() {
    int count = 30_000;
    Row[] rows = IntStream.range(0, count).mapToObj(id -> row(id, "a", "body")).toArray(Row[]::new);
    for (String mode : List.of("history", "append")) {
      Script grown = table("grown", mode).snapshot(rows);
      IntStream.range(0, count)
          .forEach(id -> grown.update(id % 3 == 0 ? 1 : id, "b", id % 10 == 0 ? CELL : "body"));
      grown.snapshot(rows[0]);
    }
    rig.pipeline.patience(Duration.ofSeconds(45));
    rig.start();
    rig.awaitRows(
        "SELECT state, inserted FROM _rowtide_ledger", "streaming 30001", "streaming 30001");
    rig.awaitRows("SELECT count(*), count(_valid_to) FROM grown_history", "60000 59999");
    rig.awaitRows("SELECT count(*) FROM grown_append WHERE _op = 'D'", "29999");
  }

  @Test
  void rescuedColumnsHooksAndBadRecordsWorkInEveryMode() {
    rig.target.execute("CREATE TABLE audit (name varchar(99), event varchar(9), n int)");
    List<String> modes = Stream.concat(Stream.of("mirror"), MODES.stream()).toList();
    for (String mode : modes) {
      Script script = rig.table(mode, "write.mode", mode).snapshot(row(1, "a"));
      script.columns("id integer", "note text", "n bigint", "big text", "gone text");
      script.update(1, "b", 1L, "\"\\\né", "x").snapshot(row(1, "b", 1L, "\"\\\né", "x"));
      script.update(1, "c", Long.MAX_VALUE, CELL, null).insert(2, "bad", null, null, null);
    }
    rig.target.execute(
        "CREATE TABLE mirror (id int PRIMARY KEY, note %s CHECK (note <> 'bad'), mine int DEFAULT 7)"
            .formatted(target.sql().text()));
    String queue = rig.askForDeadLetters();
    rig.sink
        .set("drift.policy", "rescue")
        .set(
            "sql.before.merge",
            "DELETE FROM audit WHERE name = {mirror_name} AND event <> 'snapshot'; INSERT INTO audit SELECT {mirror_name}, 'before', count(*) FROM {mirror} WHERE note = 'c';")
        .set(
            "sql.after.merge",
            "INSERT INTO audit SELECT {mirror_name}, 'after', count(*) FROM {mirror} WHERE note = 'c'")
        .set(
            "sql.after.snapshot",
            "INSERT INTO audit SELECT {mirror_name}, 'snapshot', count(*) FROM {mirror}");
    rig.start();

    String members =
        Stream.of("n", "big", "gone").map(target.sql()::rescued).collect(joining(", "));
    for (String mode : modes) {
      rig.awaitRows(
          "SELECT %s FROM %s WHERE note = 'c'".formatted(members, mode),
          Long.MAX_VALUE + " \"\\\né null");
    }
    rig.awaitRows("SELECT note FROM history WHERE id = 1 ORDER BY _seq", "a", "b", "c");
    rig.awaitRows(
        "SELECT event, n FROM audit WHERE name = 'append' ORDER BY 1, 2",
        "after 1",
        "before 0",
        "snapshot 1",
        "snapshot 3");
    rig.awaitLedger("mirror", "state, flagged", "flagged 1");
    rig.awaitRows("SELECT id, mine FROM mirror", "1 7");
    assertThat(rig.pipeline.topics().read(queue)).hasSize(1);
  }

  @Test
  @Tag("long")
  void aSoftDeleteKeepsWhatWasRescuedFromAColumnThatIsGone() {
    Script notes = rig.table("notes", "write.mode", "soft_delete").snapshot(row(1, "a"));
    notes.columns("id integer", "note text", "gone text").update(1, "b", "kept");
    notes.columns("id integer", "note text").delete(1);
    rig.sink.set("drift.policy", "rescue");
    rig.start();
    rig.awaitRows(
        "SELECT _op, note, %s FROM notes".formatted(target.sql().rescued("gone")), "D b kept");
  }

  @Test
  @Tag("long")
  void anAdoptedTableKeepsVersionsInWiderTypesButNotUnderAKeyThatForbidsThem() {
    rig.target.execute(
        "CREATE TABLE wider (id bigint, price decimal(20,5), _seq bigint, PRIMARY KEY (id, _seq))",
        "CREATE TABLE keyed (id int PRIMARY KEY, _seq bigint NOT NULL, UNIQUE (id, _seq))",
        "CREATE TABLE keyless (id int PRIMARY KEY)");
    Row same = row(1, new BigDecimal("1.50"));
    rig.table("wider", "write.mode", "history")
        .columns("id integer", "price numeric(8,2)")
        .snapshot(same)
        .snapshot(same);
    rig.table("keyed", "write.mode", "history").snapshot(row(1, "a"));
    rig.table("keyless", "write.mode", "append").key().snapshot(row(1, "a"));
    rig.sink.expectHeldTables();
    rig.start();
    Map<String, String> reasons = rig.awaitBlocked(2);
    assertThat(reasons.get("keyless")).contains("primary key", "several versions");
    assertThat(reasons.get("keyed"))
        .contains(
            target.has(VISIBLE_UNIQUE_KEYS) ? "several versions" : "its key is not (id, _seq)");
    rig.awaitLedger("wider", "inserted", "2");
    rig.awaitRows("SELECT count(*), count(_valid_to) FROM wider", "1 0");
  }

  private Script table(String stem, String mode) {
    return rig.table(stem + "_" + mode, "write.mode", mode)
        .columns("id integer", "note text", "body text");
  }

  /** It may have updates of rows that the mirror lacks, which in a whole chain are a gap. */
  private Script filtered(String stem, String mode) {
    rig.sink.set("table.public.%s_%s.gaps.allowed".formatted(stem, mode), true);
    return table(stem, mode);
  }

  private static void logged(Script script) {
    script.in(2001).snapshot(row(1, "a", "B1"), row(2, "b", "B2"), row(3, "c", "B3"));
    script.in(2002).update(1, "a2", CELL).in(2003).update(1, "a3", CELL);
    script
        .delete(2)
        .update(2, "stray", CELL)
        .in(2004)
        .insert(2, "again", "B4")
        .update(9, "unknown", CELL);
    script.insert(4, "d", "B5").in(2005).update(4, "d2", CELL).delete(4);
    script.in(2006).snapshot(row(1, "a3", "B1"), row(2, "AGAIN", "B4"));
    script.in(2007).truncate();
    // A clock that is set back must not make versions overlap.
    script.in(1999).insert(2, "z", null).replayFrom(0).in(2008).insert(5, "last", null);
  }

  private void awaitLogged(String stem) {
    rig.awaitRows(
        "SELECT id, note, body, _op, %s FROM %s_soft_delete ORDER BY id"
            .formatted(flag("_deleted"), stem),
        "1 a3 B1 D 1",
        "2 z null I 0",
        "3 c B3 D 1",
        "4 d2 B5 D 1",
        "5 last null I 0");
    rig.awaitRows(
        "SELECT id, note, body, %s, %s FROM %s_history ORDER BY id, _seq"
            .formatted(years(), flag("_current"), stem),
        "1 a B1 2001 2002 0",
        "1 a2 B1 2002 2003 0",
        "1 a3 B1 2003 2007 0",
        "2 b B2 2001 2003 0",
        "2 again B4 2004 2006 0",
        "2 AGAIN B4 2006 2007 0",
        "2 z null 2007 null 1",
        "3 c B3 2001 2006 0",
        "4 d B5 2004 2005 0",
        "4 d2 B5 2005 2005 0",
        "5 last null 2008 null 1");
    rig.awaitRows(
        "SELECT id, _op, note, body, %s FROM %s_append ORDER BY id, _seq"
            .formatted(flag("_partial"), stem),
        "1 S a B1 0",
        "1 U a2 B1 0",
        "1 U a3 B1 0",
        "1 S a3 B1 0",
        "1 D null null 0",
        "2 S b B2 0",
        "2 D null null 0",
        "2 U stray null 1",
        "2 I again B4 0",
        "2 S AGAIN B4 0",
        "2 D null null 0",
        "2 I z null 0",
        "3 S c B3 0",
        "3 D null null 0",
        "4 I d B5 0",
        "4 U d2 B5 0",
        "4 D null null 0",
        "5 I last null 0",
        "9 U unknown null 1",
        "9 D null null 0");
  }

  private static void refreshed(Script script) {
    script.reading(Scope.SWAP).in(2001).snapshot(row(1, "a", ""), row(2, "b", ""), row(3, "c", ""));
    script.begin(row(7, "abandoned", "")).in(2002).snapshot(row(1, "a", ""), row(2, "b2", ""));
    script
        .reading(new Scope(Scope.Ending.SWAP, new Scope.Range("id", "2", "9")))
        .in(2003)
        .snapshot();
    script.reading(Scope.KEEP).in(2004).snapshot().snapshot(row(5, "e", ""));
  }

  private void awaitRefreshed() {
    rig.awaitRows(
        "SELECT id, note, %s FROM refreshed_soft_delete ORDER BY id".formatted(flag("_deleted")),
        "1 a 0",
        "2 b2 1",
        "3 c 1",
        "5 e 0");
    rig.awaitRows(
        "SELECT id, note, %s FROM refreshed_history ORDER BY id, _seq".formatted(years()),
        "1 a 2001 null",
        "2 b 2001 2002",
        "2 b2 2002 2003",
        "3 c 2001 2002",
        "5 e 2004 null");
    rig.awaitRows(
        "SELECT id, _op FROM refreshed_append ORDER BY id, _seq",
        "1 S",
        "1 S",
        "2 S",
        "2 S",
        "2 D",
        "3 S",
        "3 D",
        "5 S");
  }

  private String years() {
    return target.sql().year("_valid_from") + ", " + target.sql().year("_valid_to");
  }

  private static String flag(String column) {
    return "CASE WHEN %1$s = '1' THEN 1 WHEN %1$s = '0' THEN 0 END".formatted(column);
  }
}
