package io.rowtide.tests.sink;

import static io.rowtide.core.envelope.MaskHeader.EXCLUDED;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.ColumnId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.tests.fixture.Target;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under {@code evolve}, a column that has left the events is not kept if it is to be hidden. */
class HiddenKeptColumnsIT {
  @AutoClose private final EvolvingSink sink;
  private final Script notes;

  HiddenKeptColumnsIT() throws SQLException {
    sink = new EvolvingSink(Target.POSTGRES);
    notes = sink.notes.columns("id integer", "fax integer");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aProvedRenameIntoAnExclusionCallsForARewrite(boolean catalogWasAhead) {
    notes.hiding(catalogWasAhead ? excluding("fax") : Map.of("ssn", EXCLUDED)).snapshot(row(1, 7));
    notes.columns("id integer").hiding(excluding("fax")).insert(2);
    Fault fault = sink.fault();
    assertThat(fault.remedies()).contains(Remedy.of(RemedyStep.REWRITE));
    dropAsTold(fault, "fax");
  }

  @Test
  void aColumnThatLeavesAsAnExcludedOneArrivesIsNotKept() {
    notes.hiding(Map.of("ssn", EXCLUDED)).snapshot(row(1, 7));
    notes.columns("id integer").hiding(excluding("ssn")).insert(2);
    dropAsTold(sink.fault(), "fax");
  }

  @Test
  void aKeptColumnGoesIfItProvesToHaveBeenRenamedIntoAnExclusion() {
    notes.hiding(Map.of("ssn", EXCLUDED)).snapshot(row(1, 7));
    notes.columns("id integer").update(1).hiding(excluding("fax")).insert(2);
    dropAsTold(sink.fault(), "fax");
  }

  @Test
  void anExclusionThatWasThereAllAlongLetsAnotherColumnStay() {
    notes.hiding(excluding("ssn")).snapshot(row(1, 7));
    notes.columns("id integer").insert(2);
    sink.catchUp();
    assertThat(sink.rows("SELECT fax FROM notes ORDER BY id")).containsExactly("7", "null");
  }

  @ParameterizedTest
  @CsvSource({
    "Mask, rules, *.fax:null",
    "SelectColumns, columns.exclude, *.fax",
    "SelectColumns, columns, notes.id"
  })
  void aNewRuleOfTheSinksReachesAKeptColumn(String transform, String setting, String rule) {
    notes.snapshot(row(1, 7));
    notes.columns("id integer").update(1);
    sink.catchUp();
    sink.config.put("transforms", "hide");
    sink.config.put("transforms.hide.type", "io.rowtide.smt." + transform);
    sink.config.put("transforms.hide." + setting, rule);
    assertThat(sink.fault().kind()).isEqualTo(FaultKind.REWRITE_DUE);

    notes.snapshot(row(1), row(2));
    dropAsTold(sink.fault(), "fax");
  }

  @Test
  void anExclusionReachesEveryColumnThatHadItsName() {
    notes.snapshot(row(1, 7));
    notes.columns("id integer", "fax integer").added("fax").update(1, 8);
    sink.catchUp();
    notes.columns("id integer").hiding(Map.of("fax", EXCLUDED)).snapshot(row(1), row(2));
    sink.run(scriptOf(sink.fault()));
    dropAsTold(sink.fault(), "fax_dropped_1");
  }

  /** The labels of a table whose excluded column ssn first had this name. */
  private static Map<String, String> excluding(String first) {
    String id = ColumnId.renamedFrom(ColumnId.hashOf(first));
    return Map.of("ssn", EXCLUDED, MaskHeader.keyOf(id), EXCLUDED);
  }

  private void dropAsTold(Fault fault, String column) {
    assertThat(fault.message()).contains("DROP COLUMN \"%s\"".formatted(column));
    sink.run(scriptOf(fault));
    sink.attempt();
    assertThat(sink.rows("SELECT id FROM notes ORDER BY id")).containsExactly("1", "2");
  }

  private static Remedy scriptOf(Fault fault) {
    return fault.remedies().stream()
        .filter(remedy -> remedy.steps().get(0).action() == RemedyStep.Action.TARGET_SQL)
        .findFirst()
        .orElseThrow();
  }
}
