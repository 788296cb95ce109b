package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Table;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A run with no cluster goes on past a held table, and mends what needs no decision. */
@Tag("long")
class RunHeldTablesIT extends RunCase {
  private static final String FILE =
      """
      streams: {public.*: {mode: change-capture}}
      hooks:
        end: [{type: query, connection: target, query: "INSERT INTO runs VALUES ('{run.status}')"}]
      """;

  @Test
  void onceFinishesTheOtherTablesAndNamesTheHeldOnes() throws IOException {
    start("kept", "narrowed");
    rowtide(0, "run", "--once");

    source.execute(
        "ALTER TABLE narrowed DROP note; INSERT INTO narrowed VALUES (2, 2); INSERT INTO kept VALUES (2, 2)",
        "CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY)");
    assertThat(rowtide(1, "run", "--once"))
        .containsOnlyOnce("Holding public.narrowed.")
        .contains("public.scratch: {disabled: true}")
        .endsWith("public.narrowed, public.scratch.\n");
    assertThat(databases.differences(Table.named("kept"))).isEmpty();

    assertThat(rowtide(0, "resolve", "--yes"))
        .contains("public.narrowed: it has gone on", "public.scratch: it has gone on");
    assertThat(databases.differences(Table.named("narrowed"))).isEmpty();

    source.execute(
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()",
        "DELETE FROM kept WHERE id = 1");
    assertThat(rowtide(0, "run", "--once"))
        .containsOnlyOnce("Mending that with a new snapshot of every table");
    assertThat(databases.differences(Table.named("kept"))).isEmpty();
    assertThat(target.column("SELECT status FROM runs"))
        .containsExactly("success", "error", "success", "success");
  }

  @Test
  void resolveTakesNoSnapshotUnaskedAndTellsOfATableThatItsRunHolds() throws IOException {
    start("dropped", "narrowed");
    rowtide(0, "run", "--once");
    source.execute("ALTER TABLE narrowed DROP note; INSERT INTO narrowed VALUES (2, 2)");
    rowtide(1, "run", "--once");
    target.execute("DROP TABLE dropped");
    source.execute("INSERT INTO dropped VALUES (2, 2)");

    assertThat(rowtide(1, "resolve", "--yes"))
        .contains("public.narrowed: it has gone on", "Not resolved: public.dropped.")
        .doesNotContain("Mending that");
  }

  @Test
  void runThatGoesOnTellsOfEachHoldAndMendsALossOnce() throws Exception {
    start("kept", "narrowed");
    Process run = startRun();
    try {
      awaitOutput("2 of 2 tables caught up");
      source.execute("ALTER TABLE narrowed DROP note; INSERT INTO narrowed VALUES (2, 2)");
      target.execute("DROP TABLE kept");
      source.execute("INSERT INTO kept VALUES (2, 2)");
      awaitOutput(
          "rowtide resolve %s --streams public.narrowed".formatted(file()), "Resumed public.kept.");
      databases.awaitMirrored("kept");
      rowtide(0, "resolve", "--streams=narrowed", "--yes");
      awaitOutput("Resumed public.narrowed.");

      target.execute("DROP TABLE kept");
      source.execute("INSERT INTO kept VALUES (3, 3)");
      awaitOutput("Holding public.kept.");
      rowtide(0, "resnapshot", "--streams=kept", "--yes");
      databases.awaitMirrored("kept", "narrowed");
      assertThat(output())
          .containsOnlyOnce("Holding public.narrowed.")
          .containsOnlyOnce("Mending that");
      assertThat(run.isAlive()).isTrue();
    } finally {
      run.destroy();
      run.waitFor();
    }
  }

  private void start(String... tables) throws IOException {
    create(tables);
    target.execute("CREATE TABLE runs (status text)");
    write(FILE);
  }
}
