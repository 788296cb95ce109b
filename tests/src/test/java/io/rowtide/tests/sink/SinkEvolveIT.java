package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.tests.fixture.Target;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code drift.policy=evolve} does with each change of a shape, on each target. */
@ParameterizedClass
@EnumSource(Target.class)
class SinkEvolveIT {
  private static final long LARGE = 1L << 40;

  @AutoClose private final EvolvingSink sink;
  private final Script notes;

  SinkEvolveIT(Target target) throws SQLException {
    sink = new EvolvingSink(target);
    notes = sink.notes.columns("id integer", "a integer", "b integer");
  }

  @ParameterizedTest
  @CsvSource({
    "mirror, delete_insert",
    "mirror, merge",
    "soft_delete, delete_insert",
    "history, merge",
    "append, merge"
  })
  void oneMigrationAfterAnotherLosesNothing(String mode, String strategy) {
    sink.config.put("write.mode", mode);
    sink.config.put("upsert.strategy", strategy);
    notes.columns("id integer", "note character varying(3)", "n integer", "old integer");
    notes.snapshot(row(1, "a", 1, 7), row(2, "b", 2, 8));
    notes.columns("id bigint", "note character varying(9)", "n numeric(20,0)", "old integer");
    notes.insert(LARGE, "ninechars", BigDecimal.TEN.pow(19), 9);
    notes.columns("no bigint", "memo character varying(20)", "more integer");
    notes.renamed("id", "no").renamed("note", "memo").added("more").update(1L, "more than nine", 4);
    notes.snapshot(row(1L, "more than nine", 4), row(2L, "b", null), row(LARGE, "ninechars", 5));
    notes.reading(Scope.SWAP);
    notes.snapshot(row(1L, "more than nine", 4), row(2L, "b", null), row(LARGE, "ninechars", 5));
    notes.replayFrom(0);

    sink.catchUpDyingAfterEachAlter();

    assertThat(sink.rows("SELECT no, max(n), max(old), max(more) FROM notes GROUP BY no"))
        .containsExactlyInAnyOrder("1 1 7 4", "2 2 8 null", LARGE + " 10000000000000000000 9 5");
    assertThat(sink.rows("SELECT memo FROM notes WHERE more = 4")).containsOnly("more than nine");
  }

  @Test
  void namesAreSwappedAndPassedOnWhereverATaskDies() {
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "b integer", "a integer").renamed("a", "b").renamed("b", "a");
    notes.insert(2, 11, 21);
    sink.catchUpDyingAfterEachAlter();
    assertThat(sink.rows("SELECT b, a FROM notes")).containsExactlyInAnyOrder("10 20", "11 21");

    notes.columns("id integer", "a integer", "c integer", "b integer");
    notes.renamed("a", "a").renamed("b", "c").added("b").insert(3, 12, 22, 32);
    sink.catchUpDyingAfterEachAlter();
    assertThat(sink.rows("SELECT a, c, b FROM notes"))
        .containsExactlyInAnyOrder("10 20 null", "11 21 null", "12 22 32");
  }

  @Test
  void aColumnThatTakesADroppedOnesNameStartsEmpty() {
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "a integer").insert(2, 11);
    sink.catchUp();
    notes.columns("id integer", "a integer", "b date").insert(3, 12, null);
    // No event comes between this drop and the new column.
    notes.columns("id integer", "b date", "a text").added("a").insert(4, null, "new");
    sink.catchUpDyingAfterEachAlter();

    List<String> aside =
        sink.rows(
            "SELECT DISTINCT mirror_column FROM _rowtide_ledger_schemas WHERE mirror_column LIKE '%dropped%' ORDER BY 1");
    assertThat(aside).containsExactly("a_dropped_4", "b_dropped_2");
    assertThat(sink.rows("SELECT id, a, b, a_dropped_4, b_dropped_2 FROM notes ORDER BY id"))
        .containsExactly(
            "1 null null 10 20",
            "2 null null 11 null",
            "3 null null 12 null",
            "4 new null null null");
  }

  @Test
  void aColumnWhoseTypeWasChosenCanBeDropped() {
    sink.config.put("table.public.notes.column.types", "b:text");
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "a integer").update(1, 11);
    sink.catchUp();

    assertThat(sink.rows("SELECT a, b FROM notes")).containsExactly("11 20");
  }

  @Test
  void aColumnThatWasLeftOutOnItsWayToANewNameIsStillFollowed() {
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "a integer").insert(2, 11);
    notes.columns("id integer", "a integer", "c integer").renamed("b", "c").insert(3, 12, 22);
    sink.catchUp();

    assertThat(sink.rows("SELECT c FROM notes ORDER BY id")).containsExactly("20", "null", "22");
  }

  @ParameterizedTest
  @CsvSource({"0, If b was renamed to c, 20", "1, If b was dropped, null"})
  void aRenameThatIsNotProvedWaitsForEitherRemedy(int choice, String condition, String value) {
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "a integer", "c bigint").insert(2, 11, 21L);

    Fault fault = sink.fault();
    assertThat(fault.kind()).isEqualTo(FaultKind.DRIFT);
    assertThat(fault.remedies()).hasSize(2);
    assertThat(fault.remedies().get(choice).condition()).isEqualTo(condition);
    sink.run(fault.remedies().get(choice));
    sink.catchUp();

    assertThat(sink.rows("SELECT c FROM notes ORDER BY id")).containsExactly(value, "21");
    assertThat(sink.rows("SELECT %s FROM notes WHERE id = 1".formatted(choice == 0 ? "c" : "b")))
        .containsExactly("20");
  }

  @Test
  void anotherPolicyOffersOnlyTheRenameThatIsProved() {
    sink.config.remove("drift.policy");
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "a integer", "c bigint").renamed("b", "c").insert(2, 11, LARGE);

    Fault fault = sink.fault();
    assertThat(fault.cause()).contains("column b was renamed to c");
    assertThat(fault.remedies())
        .extracting(remedy -> remedy.steps().get(0).action())
        .containsExactly(RemedyStep.Action.TARGET_SQL, RemedyStep.Action.SINK_SETTING);
    sink.run(fault.remedies().get(0));
    sink.catchUp();

    assertThat(sink.rows("SELECT c FROM notes ORDER BY id")).containsExactly("20", "" + LARGE);
  }

  @Test
  void anUnrelatedTypeAndANewKeyAreHeld() {
    notes.snapshot(row(1, 10, 20));
    notes.columns("id integer", "a text", "b integer").insert(2, "x", 21);
    Fault retyped = sink.fault();
    assertThat(retyped.cause()).contains("column a is");
    sink.run(retyped.remedies().get(0));

    notes.key("b").insert(3, "y", 22);
    Fault rekeyed = sink.fault();
    assertThat(rekeyed.cause()).contains("its key is not (b)");
    assertThat(rekeyed.remedies())
        .extracting(Remedy::condition)
        .containsExactly("", "If adding the key fails on old rows");
  }

  @Test
  void aDropIsHeldWhereRowsHaveNoKeyToKeepItsValuesBy() {
    notes.key().reading(Scope.SWAP).snapshot(row(1, 10, 20));
    notes.columns("id integer", "a integer").key().snapshot(row(1, 10));

    assertThat(sink.fault().cause()).contains("column b is gone", "has no key");
    assertThat(sink.rows("SELECT b FROM notes")).containsExactly("20");
  }

  @Test
  void aPartitionThatIsBehindStillWritesItsOldShape() {
    notes.spreadTo(0).insert(1, 10, 20).spreadTo(1).insert(2, 11, 21);
    sink.catchUp();
    notes.insert(3, 12, 22);
    notes.columns("id integer", "c bigint").renamed("a", "c").spreadTo(0).insert(4, LARGE);
    sink.catchUp(0);
    sink.catchUp();
    notes.spreadTo(1).insert(5, 14L);
    sink.catchUp();

    assertThat(sink.rows("SELECT c, b FROM notes ORDER BY id"))
        .containsExactly("10 20", "11 21", "12 22", LARGE + " null", "14 null");

    notes.columns("id bigint", "c bigint").renamed("a", "c").insert(LARGE, 15L);
    assertThat(sink.fault().cause()).contains("let every partition reach this change");
  }

  @Test
  void idsThatAnEarlierReleaseDidNotRecordProveNothing() {
    notes.snapshot(row(1, 10, 20));
    sink.catchUp();
    sink.target.execute(
        "ALTER TABLE _rowtide_ledger_schemas DROP COLUMN column_id",
        "ALTER TABLE _rowtide_ledger_schemas DROP COLUMN dropped");
    notes.added("b").insert(2, 11, 21);
    sink.catchUp();

    assertThat(sink.rows("SELECT b FROM notes ORDER BY id")).containsExactly("20", "21");
  }
}
