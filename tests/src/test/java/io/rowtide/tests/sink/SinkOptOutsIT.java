package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.tests.fixture.Capability;
import io.rowtide.tests.fixture.SqlFailure;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On a target that opts out of a {@link Capability} about keys, no row is lost for that. */
class SinkOptOutsIT {
  static List<Target> withoutTrailingSpaces() {
    return Target.without(Capability.TRAILING_SPACES_IN_KEYS);
  }

  static List<Target> withoutCascades() {
    return Target.without(Capability.CASCADING_FOREIGN_KEYS);
  }

  static List<Target> withoutVisibleUniqueKeys() {
    return Target.without(Capability.VISIBLE_UNIQUE_KEYS);
  }

  @ParameterizedTest
  @MethodSource("withoutTrailingSpaces")
  void aKeyThatDiffersOnlyInTrailingSpacesStopsItsTable(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      rig.table("words").columns("id text", "note integer").snapshot(row("k", 1)).insert("k ", 2);
      rig.start();

      assertThat(rig.sink.awaitFailure()).contains("trailing spaces", "column.types");
      assertThat(rig.rows("SELECT id, note FROM words")).containsExactly("k 1");
    }
  }

  @ParameterizedTest
  @MethodSource("withoutCascades")
  void theTargetItselfRefusesACascade(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      String child = "CREATE TABLE child (n int, FOREIGN KEY (n) REFERENCES parent (id)%s)";
      rig.target.execute("CREATE TABLE parent (id int PRIMARY KEY)");

      assertThatThrownBy(() -> rig.target.execute(child.formatted(" ON DELETE CASCADE")))
          .isInstanceOf(SqlFailure.class);
      rig.target.execute(child.formatted(""));
    }
  }

  @ParameterizedTest
  @MethodSource("withoutVisibleUniqueKeys")
  void aVersionThatAnUnseenUniqueKeyForbidsStopsItsTable(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      rig.target.execute(
          "CREATE TABLE versions (id int, n int UNIQUE, note %s, _seq bigint, PRIMARY KEY (id, _seq))"
              .formatted(target.sql().text()));
      rig.table("versions", "write.mode", "history")
          .columns("id integer", "n integer", "note text")
          .snapshot(row(1, 1, "a"))
          .update(1, 1, "b");
      rig.start();

      assertThat(rig.sink.awaitFailure()).contains("public.versions", "unique key");
      assertThat(rig.rows("SELECT id, note FROM versions")).containsExactly("1 a");
    }
  }
}
