package io.rowtide.tests.sink;

import static io.rowtide.tests.fixture.Capability.CASCADING_FOREIGN_KEYS;
import static io.rowtide.tests.fixture.Capability.VISIBLE_UNIQUE_KEYS;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables and settings by which rows could be lost or misread. */
class SinkRefusalsIT {
  @Test
  void unsafeTablesAndSettingsBlockUntilTheyAreMended() {
    refusals(Target.POSTGRES);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = "POSTGRES", mode = EnumSource.Mode.EXCLUDE)
  void theyDoOnEveryTarget(Target target) {
    refusals(target);
  }

  @Test
  void offsetsInheritedFromAnotherTargetAreReadAgainOrAreAGap() {
    try (SinkRig rig = new SinkRig();
        Database other = new Database(Servers.postgres(), rig.pipeline.prefix() + "_other")) {
      Script notes = rig.table("notes").snapshot(row(1, "a"));
      rig.table("whole").snapshot(row(1, "a"));
      rig.start();
      rig.awaitNotes("notes", "1 a");
      rig.awaitNotes("whole", "1 a");
      rig.sink.stop();
      rig.sink.delete();
      rig.expire(notes.insert(2, "b"), 1);
      rig.sink.set(other.connectionConfig()).set("gap.wait.ms", 1000);
      rig.start();

      assertThat(rig.sink.awaitFailure())
          .contains("public.notes", "offsets are ahead of this target");
      assertThat(other.rows("SELECT note FROM whole")).containsExactly(List.of("a"));
    }
  }

  @Test
  @Tag("long")
  void aMySqlThatDemandsKeysTakesKeylessAndRekeyedMirrorsButNoLedgerWithoutTransactions() {
    try (SinkRig rig = new SinkRig(Target.MYSQL)) {
      rig.sink.set(
          "connection.url",
          rig.target.login().url()
              + (rig.target.login().url().contains("?") ? "&" : "?")
              + "sessionVariables=sql_require_primary_key=ON");
      rig.target.execute("SET sql_require_primary_key = ON");
      rig.table("rekeyed")
          .snapshot(row(1, "a"))
          .columns("id bigint", "note text")
          .key("note")
          .insert(null, "b");
      rig.table("gained")
          .reading(Scope.SWAP)
          .key()
          .snapshot(row(1, "a"))
          .key("id")
          .snapshot(row(2, "b"));
      rig.table("shed")
          .reading(Scope.SWAP)
          .snapshot(row(1, "a"))
          .key()
          .snapshot(row(2, "b"), row(2, "b"));
      rig.sink.set("block.action", "pause");
      rig.start();
      rig.awaitBlocked(1).values().forEach(rig::runSqlOf);
      rig.start();
      rig.awaitRows("SELECT id, note FROM rekeyed ORDER BY note", "1 a", "null b");
      rig.awaitNotes("gained", "2 b");
      rig.awaitNotes("shed", "2 b", "2 b");

      rig.target.execute(
          "ALTER TABLE _rowtide_ledger MODIFY mirror varchar(100) NOT NULL, ENGINE=MyISAM");
      rig.sink.set("sql.after.merge", "TRUNCATE audit");
      Map<String, List<String>> problems = rig.sink.validate();
      assertThat(problems.get("sql.after.merge").get(0)).contains("would commit");
      rig.runSqlOf(problems.get("connection.url").get(0));
      assertThat(rig.sink.unset("sql.after.merge").validate()).isEmpty();
    }
  }

  private static void refusals(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      boolean cascades = target.has(CASCADING_FOREIGN_KEYS);
      boolean seesUniqueKeys = target.has(VISIBLE_UNIQUE_KEYS);
      rig.target.execute(
          "CREATE TABLE parent (id int PRIMARY KEY)",
          "CREATE TABLE child (id int PRIMARY KEY, n int, FOREIGN KEY (n) REFERENCES parent (id)%s)"
              .formatted(cascades ? " ON DELETE CASCADE" : ""),
          "CREATE TABLE kinds (id int PRIMARY KEY)",
          "CREATE TABLE early (id int PRIMARY KEY, n int DEFAULT 9, FOREIGN KEY (n) REFERENCES kinds (id))",
          "CREATE TABLE traded (id int PRIMARY KEY, n int UNIQUE)",
          "CREATE TABLE versions (id int, n int UNIQUE, _seq bigint, PRIMARY KEY (id, _seq))");
      List<String> expected =
          new ArrayList<>(List.of("early", "traded", "typo", "hooked", "keyless"));
      if (cascades) {
        rig.table("parent").columns("id integer").snapshot(row(1));
        numbers(rig.table("child")).snapshot(row(1, null));
        expected.addAll(List.of("parent", "child"));
      }
      if (seesUniqueKeys) {
        numbers(rig.table("versions", "write.mode", "history")).snapshot(row(1, 1));
        expected.add("versions");
      }
      numbers(rig.table("early")).snapshot(row(1, 5), row(2, null));
      numbers(rig.table("traded")).reading(Scope.SWAP).snapshot(row(1, 1), row(2, 1));
      rig.table("typo", "column.types", "nots:bytes").snapshot(row(1, "a"));
      rig.table("hooked", "sql.after.merge", "INSERT INTO audit SELECT id FROM {mirror}")
          .snapshot(row(1, "a"));
      rig.table("keyless", "write.mode", "history").key().reading(Scope.SWAP).snapshot(row(1, "a"));
      Script switched = rig.table("switched").snapshot(row(1, "a"));
      Script purged =
          rig.table("purged", "sql.after.merge", "DELETE FROM {mirror} WHERE id = 1")
              .insert(1, "a");
      String queue = rig.askForDeadLetters();
      rig.sink.set("block.action", "pause");
      rig.start();

      Map<String, String> reasons = rig.awaitBlocked(expected.size());
      assertThat(reasons).containsOnlyKeys(expected);
      assertThat(reasons.get("traded")).contains("Cannot swap");
      assertThat(reasons.get("typo")).contains("chosen for nots", "id, note");
      assertThat(reasons.get("hooked"))
          .contains("Statement 1 of table.public.hooked.sql.after.merge");
      assertThat(reasons.get("keyless")).contains("no key");
      assertThat(rig.rows("SELECT id FROM hooked")).isEmpty();
      assertThat(rig.pipeline.topics().read(queue)).isEmpty();
      rig.awaitLedger("purged", "inserted", "1");
      rig.awaitNotes("switched", "1 a");

      rig.sink.stop();
      if (seesUniqueKeys) {
        assertThat(reasons.get("versions")).contains("several versions");
      }
      if (cascades) {
        assertThat(reasons.get("child")).contains("CASCADE");
        rig.runSqlOf(reasons.get("parent"));
      }
      rig.target.execute("INSERT INTO kinds VALUES (5)", "CREATE TABLE audit (id int)");
      switched.insert(2, "b");
      purged.insert(2, "b");
      rig.sink
          .unset("table.public.typo.column.types")
          .set("table.public.switched.write.mode", "soft_delete");
      rig.start();
      rig.awaitRows("SELECT id, n FROM early ORDER BY id", "1 5", "2 null");
      rig.awaitRows("SELECT id FROM audit", "1");
      rig.awaitNotes("typo", "1 a");
      rig.awaitNotes("purged", "2 b");
      reasons = rig.awaitBlocked(seesUniqueKeys ? 4 : 3);
      assertThat(reasons.get("switched")).contains("was written with write.mode=mirror");

      rig.sink.stop();
      rig.target.execute(target.sql().renameTable("switched", "kept"));
      switched.snapshot(row(1, "a"), row(2, "b")).delete(1);
      rig.start();
      rig.awaitRows("SELECT id, _op FROM switched ORDER BY id", "1 D", "2 S");
    }
  }

  private static Script numbers(Script script) {
    return script.columns("id integer", "n integer");
  }
}
