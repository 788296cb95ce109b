package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each drift policy against each change of shape. */
class SinkPoliciesIT {
  private static final List<String> POLICIES = List.of("auto_add", "block_and_alert", "rescue");

  @Test
  void nothingIsLostAfterTheMessagesSqlAndARestart() {
    drift(Target.POSTGRES, "mirror");
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("targetsAndModes")
  void nothingIsLostOnAnyTargetInAnyMode(MirrorTarget target, String mode) {
    drift(target, mode);
  }

  static Stream<Arguments> targetsAndModes() {
    return MirrorTarget.besideLakes(Target.values()).stream()
        .flatMap(
            target ->
                Stream.of("mirror", "soft_delete", "history", "append")
                    .map(mode -> Arguments.of(target, mode)));
  }

  @Test
  void aMirrorGoesBackAVersionAndTakesARescuedColumnWhenGivenOne() {
    try (SinkRig rig = new SinkRig()) {
      Script notes = rig.table("notes").snapshot(row(1, "a"));
      notes.columns("id integer", "note text", "n integer").insert(2, "b", 2);
      rig.start();
      rig.awaitLedger("notes", "schema_version", "2");

      rig.sink.stop();
      rig.target.execute(
          "ALTER TABLE notes DROP COLUMN n",
          "UPDATE _rowtide_ledger SET schema_version = 1, revision = revision + 1 WHERE mirror = 'notes'");
      notes.insert(3, "c", 3);
      rig.sink.set("drift.policy", "rescue");
      rig.start();
      rig.awaitRows(
          "SELECT id, _rescued FROM notes WHERE id > 1 ORDER BY id", "2 null", "3 {\"n\":3}");

      rig.sink.unset("drift.policy").start();
      notes.insert(4, "d", 4);
      rig.awaitRows("SELECT _rescued FROM notes WHERE id = 4", "{\"n\":4}");

      rig.target.execute("ALTER TABLE notes ADD n integer");
      notes.snapshot(row(3, "c", 3));
      rig.awaitRows("SELECT id, n, _rescued FROM notes", "3 3 null");
    }
  }

  private static void drift(MirrorTarget target, String mode) {
    try (SinkRig rig = new SinkRig(target)) {
      for (String policy : POLICIES) {
        table(rig, "added", policy)
            .columns("id integer", "n integer", "more integer")
            .insert(2, 20, 7);
        table(rig, "removed", policy).columns("id integer").insert(2);
        table(rig, "renamed", policy).columns("id integer", "m integer").insert(2, 20);
        table(rig, "retyped", policy).columns("id integer", "n bigint").insert(2, 1L << 40);
      }
      rig.sink.expectHeldTables().set("write.mode", mode);
      rig.start();

      Map<String, String> reasons = rig.awaitBlocked(10);
      assertThat(reasons.get("added_block_and_alert")).contains("column more is new");
      for (String policy : POLICIES) {
        assertThat(reasons.get("removed_" + policy)).contains("column n is gone");
        assertThat(reasons.get("renamed_" + policy))
            .contains("column n is gone", "column m is new");
        assertThat(reasons.get("retyped_" + policy)).containsPattern("(?i)must hold (bigint|long)");
      }
      rig.awaitRows("SELECT more FROM added_auto_add ORDER BY id", "null", "7");
      rig.awaitRows(
          "SELECT %s FROM added_rescue ORDER BY id".formatted(target.sql().rescued("more")),
          "null",
          "7");
      reasons.values().forEach(rig::runSqlOf);
      rig.start();

      rig.awaitRows("SELECT more FROM added_block_and_alert ORDER BY id", "null", "7");
      for (String policy : POLICIES) {
        rig.awaitRows("SELECT id FROM removed_" + policy + " ORDER BY id", "1", "2");
        rig.awaitRows("SELECT m FROM renamed_" + policy + " ORDER BY id", "10", "20");
        rig.awaitRows("SELECT n FROM retyped_" + policy + " ORDER BY id", "10", "1099511627776");
      }
      rig.awaitRows("SELECT DISTINCT state, schema_version FROM _rowtide_ledger", "streaming 2");
    }
  }

  private static Script table(SinkRig rig, String stem, String policy) {
    return rig.table(stem + "_" + policy, "drift.policy", policy)
        .columns("id integer", "n integer")
        .snapshot(row(1, 10));
  }
}
