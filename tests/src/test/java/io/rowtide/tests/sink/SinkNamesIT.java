package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SinkNamesIT {
  @AutoClose private final SinkRig rig = new SinkRig();

  @Test
  void namesKeepTheirCaseAndOddCharactersAcrossARestart() {
    Script items = rig.table(new TableId("Shop", "Line\"Item?.%s{x}'"), rig.pipeline.topic("i"), 1);
    items
        .columns("order integer", "A?\"%s text", "_op text", "xmin integer")
        .snapshot(row(1, "a", "mine", 5));
    rig.sink.set("target.table", "{schema}.{table}");
    rig.start();
    String query =
        "SELECT t::text ~ '^.[12],a,mine,5,[SI],' FROM \"Shop\".\"Line\"\"Item?.%s{x}'\" t";
    rig.awaitRows(query, "t");

    items.insert(2, "a", "mine", 5);
    rig.start();

    rig.awaitRows(query, "t", "t");
    rig.awaitRows(
        "SELECT mirror_column FROM \"Shop\"._rowtide_ledger_schemas ORDER BY ordinal",
        "order",
        "A?\"%s",
        "_source_op",
        "_source_xmin");
  }

  @Test
  void longNamesStayApart() {
    String stem = "n".repeat(63);
    for (String name : List.of(stem + "a", stem + "b")) {
      rig.table(name).columns(stem + "x integer", stem + "y text").snapshot(row(1, name));
    }
    rig.start();

    rig.awaitRows("SELECT count(DISTINCT mirror), sum(inserted) FROM _rowtide_ledger", "2 2");
  }

  @Test
  void twoSourcesNeverShareAMirrorUnlessItIsHandedOver() {
    rig.table("notes").snapshot(row(1, "first"));
    rig.start();
    rig.awaitNotes("notes", "1 first");

    String topic = rig.pipeline.prefix() + "-other.public.notes";
    rig.table(new TableId("public", "notes"), topic, 1).snapshot(row(2, "second"));
    rig.sink.unset("topics.regex").set("topics", topic);
    rig.start();
    String trace = rig.sink.awaitFailure();
    assertThat(trace).contains(topic, rig.pipeline.topic("notes"), "target.table");
    assertThat(rig.rows("SELECT note FROM notes")).containsExactly("first");

    rig.runSqlOf(trace);
    rig.start();
    rig.awaitNotes("notes", "2 second");
  }

  @Test
  void aUsersRowsAreNotSweptWithoutConsent() {
    rig.target.execute(
        "CREATE TABLE filled (id bigint PRIMARY KEY, note text)",
        "INSERT INTO filled VALUES (9, 'precious')",
        "CREATE TABLE prepared (id bigint PRIMARY KEY, note text DEFAULT 'not null')",
        "CREATE TABLE unfit (id smallint, note text, extra int NOT NULL)");
    List.of("filled", "prepared", "unfit").forEach(name -> rig.table(name).snapshot(row(1, null)));
    rig.sink.expectHeldTables();
    rig.start();
    rig.awaitRows(
        "SELECT state FROM _rowtide_ledger ORDER BY mirror", "blocked", "streaming", "blocked");
    rig.awaitNotes("filled", "9 precious");
    rig.awaitNotes("prepared", "1 null");

    rig.target
        .column("SELECT reason FROM _rowtide_ledger WHERE state = 'blocked'")
        .forEach(rig::runSqlOf);
    rig.start();

    rig.awaitNotes("filled", "1 null");
    rig.awaitNotes("unfit", "1 null");
  }

  @Test
  void severalTasksCreateManyMirrorsAtOnce() {
    IntStream.range(0, 40).forEach(i -> rig.table("t" + i).snapshot(row(1, "a")));
    rig.sink.set("target.table", "fresh.{table}").set("tasks.max", 4);
    rig.sink.set(
        "consumer.override.partition.assignment.strategy",
        "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    rig.start();

    rig.awaitRows(
        "SELECT state, sum(inserted) FROM fresh._rowtide_ledger GROUP BY 1", "streaming 40");
  }
}
