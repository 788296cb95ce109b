package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Target.class)
class SinkRefreshIT {
  private static final String STAGED =
      "SELECT table_name FROM information_schema.tables WHERE table_schema = '%s' AND table_name LIKE '_rowtide_refresh%%'";

  @AutoClose private final SinkRig rig;

  SinkRefreshIT(Target target) {
    rig = new SinkRig(target);
  }

  @Test
  void aRunIsSwappedInWholeOrNotAtAll() {
    Script notes =
        refreshed("notes").snapshot(row(1, "old"), row(2, "old")).begin(row(7, "abandoned"));
    notes.begin(row(2, "new"), row(3, "new"));
    Script bare = refreshed("bare").key().snapshot(row(1, "a")).snapshot(row(2, "b"), row(2, "b"));
    Script lost = refreshed("lost").snapshot(row(1, "old")).begin(row(2, "x"));
    Script thinned = refreshed("thinned").snapshot(row(1, "old")).begin(row(2, "x"));
    rig.table("kept")
        .reading(Scope.KEEP)
        .snapshot(row(1, "a"))
        .snapshot()
        .losingNext()
        .insert(2, "b")
        .snapshot(row(3, "c"));
    rig.table("unfilled").reading(Scope.KEEP).snapshot();
    ranges("n", "bigint", "1", "3", 0L, 1L, 2L, 3L);
    ranges(
        "big",
        "numeric(30,0)",
        "1",
        "100000000000000000000",
        BigDecimal.ZERO,
        BigDecimal.ONE,
        BigDecimal.TEN,
        BigDecimal.TEN.pow(20));
    ranges("d", "date", "1970-01-02", "1970-01-04", 0, 1, 2, 3);
    ranges(
        "t",
        "timestamp without time zone",
        "1970-01-01T00:00:00.000001",
        "1970-01-01T00:00:01",
        0L,
        1L,
        2L,
        1_000_000L);
    ranges(
        "z",
        "timestamp with time zone",
        "2023-03-05T00:00:00Z",
        "2023-03-06T00:00:00Z",
        "2023-03-04T23:59:59.999999Z",
        "2023-03-05T00:00:00Z",
        "2023-03-05T23:59:59Z",
        "2023-03-06T00:00:00Z");
    Script holed = refreshed("holed").snapshot(row(1, "a")).reading(range("id", "2", "3"));
    holed.losingNext().snapshot(row(2, "b")).reading(range("id", "3", "4")).snapshot(row(3, "c"));
    refreshed("astray").reading(range("day", "1", "2")).snapshot(row(1, "a"));
    rig.sink.expectHeldTables();
    rig.start();

    rig.awaitLedger("notes", "state, staged_rows, inserted", "snapshotting 2 5");
    rig.awaitNotes("notes", "1 old", "2 old");
    rig.awaitNotes("bare", "2 b", "2 b");
    rig.awaitNotes("kept", "1 a", "3 c");
    rig.awaitNotes("unfilled");
    for (String name : List.of("n", "big", "d", "t", "z")) {
      rig.awaitRows("SELECT id FROM by_" + name + " ORDER BY id", "0", "3", "4", "5");
      rig.awaitRows(
          "SELECT id FROM by_" + name + " WHERE _seq = (SELECT max(_seq) FROM by_" + name + ")",
          "4");
      rig.awaitRows("SELECT id FROM emptied_" + name + " ORDER BY id", "0", "3");
    }
    rig.awaitLedger("holed", "state", "gap");
    assertThat(rig.awaitBlocked(1).get("astray")).contains("column day", "no such column");
    rig.awaitLedger("lost", "staged_rows, inserted", "1 2");
    rig.awaitLedger("thinned", "staged_rows, inserted", "1 2");

    rig.sink.stop();
    rig.target.execute(
        "CREATE VIEW seen AS SELECT id, note FROM notes",
        "DROP TABLE _rowtide_refresh_lost",
        "DELETE FROM _rowtide_refresh_thinned");
    notes.finish(row(4, "new"));
    bare.snapshot();
    lost.finish(row(3, "x"));
    thinned.finish(row(3, "x"));
    holed.reading(Scope.SWAP).snapshot(row(5, "whole"));
    rig.start();

    rig.awaitNotes("seen", "2 new", "3 new", "4 new");
    rig.awaitNotes("bare");
    rig.awaitNotes("holed", "5 whole");
    for (String name : List.of("lost", "thinned")) {
      rig.awaitLedger(name, "state", "gap");
      rig.awaitNotes(name, "1 old");
    }
    lost.columns("id integer", "note text", "more integer").snapshot(row(9, "again", 1));
    rig.awaitRows("SELECT id, note, more FROM lost", "9 again 1");
    rig.awaitRows(STAGED.formatted(rig.target.schema()));
  }

  @Test
  @Tag("long")
  void aMirrorMayBeNamedLikeAnAliasInTheSinksSql() {
    for (String name : List.of("s", "m")) {
      refreshed(name)
          .snapshot(row(1, "a"), row(2, "b"), row(3, "c"))
          .snapshot(row(2, "b2"), row(3, "c"))
          .reading(Scope.SWEEP)
          .delete(3)
          .update(2, "b3");
    }
    rig.start();
    rig.awaitNotes("s", "2 b3");
    rig.awaitNotes("m", "2 b3");
  }

  /** Takes a value below the range, two within it, and its end. Row 5 moves into the range. */
  private void ranges(String name, String type, String from, String to, Object... values) {
    Row[] rows = IntStream.range(0, 4).mapToObj(i -> row(i, values[i])).toArray(Row[]::new);
    Script keyed =
        refreshed("by_" + name).columns("id integer", "v " + type).begin(rows).finish(row(5, null));
    keyed.reading(range("v", from, to)).snapshot(row(5, values[1]), row(4, values[2]));
    Script keyless = refreshed("emptied_" + name).columns("id integer", "v " + type).key();
    keyless.snapshot(rows).reading(range("v", from, to)).snapshot();
  }

  private Script refreshed(String name) {
    return rig.table(name).reading(Scope.SWAP);
  }

  private static Scope range(String column, String from, String to) {
    return new Scope(Scope.Ending.SWAP, new Scope.Range(column, from, to));
  }
}
