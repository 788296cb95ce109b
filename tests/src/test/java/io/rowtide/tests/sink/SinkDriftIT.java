package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SinkDriftIT {
  @AutoClose private SinkRig rig;

  /** The other tests change a mirror in SQL. IcebergRemediesIT has Spark do that. */
  static List<MirrorTarget> targets() {
    return MirrorTarget.besideLakes(Target.values());
  }

  @ParameterizedTest
  @EnumSource
  void anAddedColumnIsAddedAndTheMirrorsOwnIsLeftAlone(Target target) {
    rig = new SinkRig(target);
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    Script again = rig.table("again").snapshot(row(1, "a"));
    Script truncated = rig.table("truncated").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("notes", "1 a");
    rig.awaitNotes("again", "1 a");
    rig.awaitNotes("truncated", "1 a");
    rig.target.execute("ALTER TABLE notes ADD mine int DEFAULT 7");
    notes.columns("id integer", "note text", "tier integer").update(1, "a", 4).insert(2, "b", null);

    again.delete(1).columns("id integer", "note text", "tier integer").insert(1, "b", 2);
    truncated.columns("other bigint").truncate().columns("id integer", "note text").insert(2, "b");

    rig.awaitRows("SELECT id, note, tier FROM again", "1 b 2");
    rig.awaitNotes("truncated", "2 b");
    rig.awaitLedger("truncated", "schema_version", "1");
    rig.awaitRows("SELECT id, tier, mine FROM notes ORDER BY id", "1 4 7", "2 null 7");
    rig.awaitLedger("notes", "schema_version", "2");
    rig.awaitRows(
        "SELECT schema_version, count(*) FROM _rowtide_ledger_schemas WHERE mirror = 'notes' GROUP BY schema_version ORDER BY 1",
        "1 2",
        "2 3");
  }

  @ParameterizedTest
  @MethodSource("targets")
  void aRetypedColumnBlocksRatherThanRounds(MirrorTarget target) {
    rig = new SinkRig(target);
    Script prices = rig.table("prices").columns("id integer", "note numeric(8,2)");
    prices.snapshot(row(1, new BigDecimal("1.50")));
    prices.columns("id integer", "note numeric(12,5)").insert(2, new BigDecimal("1.23456"));
    rig.start();
    String trace = rig.sink.awaitFailure();
    assertThat(trace)
        .containsPattern("column note is \\w+\\(8, ?2\\), and must hold \\w+\\(12, ?5\\)");
    assertThat(rig.rows("SELECT note FROM prices")).containsExactly("1.50");

    rig.runSqlOf(trace);
    rig.start();

    rig.awaitNotes("prices", "1 1.50000", "2 1.23456");
  }

  @ParameterizedTest
  @MethodSource("targets")
  void blockedTablesPauseAloneAndTheirMessagesSqlRepairsThem(MirrorTarget target) {
    rig = new SinkRig(target);
    rig.table("removed").snapshot(row(1, "a")).columns("id integer").insert(2);
    rig.table("renamed").snapshot(row(1, "a")).columns("no integer", "memo text").insert(2, "b");
    rig.table("rekeyed").snapshot(row(1, "a")).key("note").insert(null, "b");
    rig.table("strict")
        .snapshot(row(1, "a"))
        .columns("id integer", "note text", "n integer")
        .insert(2, "b", 3);
    Script newKey = rig.table("new_key").snapshot(row(1, "a"));
    newKey.columns("id integer", "note text", "k integer").key("k").insert(2, "b", 20);
    rig.table("wider_key")
        .snapshot(row(1, "a"))
        .columns("id bigint", "note text")
        .insert(1L << 40, "b");
    Script healthy = rig.table("healthy").snapshot(row(1, "a"));
    rig.sink.expectHeldTables().set("table.public.strict.drift.policy", "block_and_alert");
    rig.start();
    Map<String, String> reasons = rig.awaitBlocked(6);
    healthy.insert(2, "b");
    rig.awaitNotes("healthy", "1 a", "2 b");

    reasons.values().forEach(rig::runSqlOf);
    rig.start();
    rig.awaitLedger("new_key", "state", "gap");
    newKey.snapshot(row(1, "a", 10), row(2, "b", 20));

    rig.awaitRows("SELECT id FROM removed ORDER BY id", "1", "2");
    rig.awaitRows("SELECT no, memo FROM renamed ORDER BY no", "1 a", "2 b");
    rig.awaitRows("SELECT id, note FROM rekeyed ORDER BY note", "1 a", "null b");
    rig.awaitNotes("wider_key", "1 a", "1099511627776 b");
    rig.awaitRows("SELECT id, n FROM strict ORDER BY id", "1 null", "2 3");
    rig.awaitRows("SELECT id, k FROM new_key ORDER BY id", "1 10", "2 20");
    rig.awaitRows("SELECT DISTINCT state FROM _rowtide_ledger", "streaming");
  }

  @ParameterizedTest
  @EnumSource
  void aMirrorThatIsChangedUnderARunningTaskIsNoticed(Target target) {
    rig = new SinkRig(target);
    Script narrowed = rig.table("narrowed").columns("id integer", "note numeric(12,5)");
    narrowed.snapshot(row(1, new BigDecimal("1.00000")));
    Script emptied = rig.table("emptied").snapshot(row(1, "a"));
    Script cut = rig.table("cut").snapshot(row(1, "a"));
    rig.sink.expectHeldTables();
    rig.start();
    rig.awaitNotes("narrowed", "1 1.00000");
    rig.awaitNotes("cut", "1 a");
    rig.awaitNotes("emptied", "1 a");

    rig.target.execute(
        target.sql().retype("narrowed", "note", "numeric(8,2)"),
        "ALTER TABLE cut DROP COLUMN note",
        "TRUNCATE TABLE emptied");
    narrowed.insert(2, new BigDecimal("1.23456"));
    cut.insert(2, "b");
    emptied.insert(2, "b");

    Map<String, String> reasons = rig.awaitBlocked(2);
    assertThat(reasons.get("narrowed")).containsPattern("must hold \\w+\\(12,5\\)");
    assertThat(reasons.get("cut")).contains("note is gone from the mirror", "snapshot.version");
    rig.awaitLedger("emptied", "state", "gap");
    rig.awaitNotes("narrowed", "1 1.00");
  }
}
