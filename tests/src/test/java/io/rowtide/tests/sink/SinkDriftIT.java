package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SinkDriftIT {
  @AutoClose private final SinkRig rig = new SinkRig();

  @Test
  void anAddedColumnIsAddedAndTheMirrorsOwnIsLeftAlone() {
    Script notes = rig.table("notes").snapshot(row(1, "a"));
    rig.start();
    rig.awaitNotes("notes", "1 a");

    rig.target.execute("ALTER TABLE notes ADD mine int DEFAULT 7");
    notes.columns("id integer", "note text", "tier integer").update(1, "a", 4).insert(2, "b", null);

    rig.awaitRows("SELECT id, tier, mine FROM notes ORDER BY id", "1 4 7", "2 null 7");
    rig.awaitLedger("notes", "schema_version", "2");
    rig.awaitRows(
        "SELECT schema_version, count(*) FROM _rowtide_ledger_schemas GROUP BY 1 ORDER BY 1",
        "1 2",
        "2 3");
  }

  @Test
  void aRetypedColumnBlocksRatherThanRounds() {
    Script prices = rig.table("prices").columns("id integer", "note numeric(8,2)");
    prices.snapshot(row(1, new BigDecimal("1.50")));
    prices.columns("id integer", "note numeric(12,5)").insert(2, new BigDecimal("1.23456"));
    rig.start();
    String trace = rig.sink.awaitFailure();
    assertThat(trace).contains("column note is numeric(8,2), and must hold numeric(12,5)");
    assertThat(rig.rows("SELECT note FROM prices")).containsExactly("1.50");

    rig.runSqlOf(trace);
    rig.start();

    rig.awaitNotes("prices", "1 1.50000", "2 1.23456");
  }

  @Test
  void blockedTablesPauseAloneAndTheirMessagesSqlRepairsThem() {
    rig.table("removed").snapshot(row(1, "a")).columns("id integer").insert(2);
    rig.table("renamed").snapshot(row(1, "a")).columns("no integer", "memo text").insert(2, "b");
    rig.table("rekeyed").snapshot(row(1, "a")).key("note").insert(null, "b");
    rig.table("strict")
        .snapshot(row(1, "a"))
        .columns("id integer", "note text", "n integer")
        .insert(2, "b", 3);
    Script newKey = rig.table("new_key").snapshot(row(1, "a"));
    newKey.columns("id integer", "note text", "k integer").key("k").insert(2, "b", 20);
    Script healthy = rig.table("healthy").snapshot(row(1, "a"));
    rig.sink
        .set("block.action", "pause")
        .set("table.public.strict.drift.policy", "block_and_alert");
    rig.start();
    rig.awaitRows("SELECT count(*) FROM _rowtide_ledger WHERE state = 'blocked'", "5");
    healthy.insert(2, "b");
    rig.awaitNotes("healthy", "1 a", "2 b");

    rig.target
        .column("SELECT reason FROM _rowtide_ledger WHERE state = 'blocked'")
        .forEach(rig::runSqlOf);
    rig.start();
    rig.awaitLedger("new_key", "state", "gap");
    newKey.snapshot(row(1, "a", 10), row(2, "b", 20));

    rig.awaitRows("SELECT id FROM removed ORDER BY id", "1", "2");
    rig.awaitRows("SELECT no, memo FROM renamed ORDER BY no", "1 a", "2 b");
    rig.awaitNotes("rekeyed", "1 a", "null b");
    rig.awaitRows("SELECT id, n FROM strict ORDER BY id", "1 null", "2 3");
    rig.awaitRows("SELECT id, k FROM new_key ORDER BY id", "1 10", "2 20");
    rig.awaitRows("SELECT DISTINCT state FROM _rowtide_ledger", "streaming");
  }

  @Test
  void aMirrorThatIsChangedUnderARunningTaskIsNoticed() {
    Script narrowed = rig.table("narrowed").columns("id integer", "note numeric(12,5)");
    narrowed.snapshot(row(1, BigDecimal.ONE));
    Script cut = rig.table("cut").snapshot(row(1, "a"));
    rig.sink.set("block.action", "pause");
    rig.start();
    rig.awaitNotes("narrowed", "1 1.00000");
    rig.awaitNotes("cut", "1 a");

    rig.target.execute(
        "ALTER TABLE narrowed ALTER note TYPE numeric(8,2)", "ALTER TABLE cut DROP note");
    narrowed.insert(2, new BigDecimal("1.23456"));
    cut.insert(2, "b");

    rig.awaitLedger("narrowed", "reason LIKE '%must hold numeric(12,5)%'", "t");
    rig.awaitLedger("cut", "reason LIKE '%note is gone from the mirror%snapshot.version%'", "t");
    rig.awaitNotes("narrowed", "1 1.00");
  }
}
