package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A table that nobody writes still tells its sinks what becomes of it. */
class QuietTablesContractIT {

  @ParameterizedTest
  @MethodSource(Route.ALTERING)
  void columnsAndTablesComeAndGoWithNoWrite(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      List<String> tables = List.of("filled", "empty_one", "dropped", "renamed");
      for (String table : tables) {
        source.execute("CREATE TABLE %s (id int PRIMARY KEY, unused int)".formatted(table));
        if (!table.equals("empty_one")) {
          source.execute("INSERT INTO %s (id) VALUES (1), (2)".formatted(table));
        }
      }
      pipeline.sinkConnector().expectHeldTables();
      pipeline.start().awaitMirrored(tables.toArray(String[]::new));

      source.execute("ALTER TABLE filled ADD added int", "ALTER TABLE empty_one ADD added int");
      pipeline.awaitMirrored("filled", "empty_one");

      source.execute(
          "ALTER TABLE filled DROP COLUMN unused",
          "ALTER TABLE empty_one DROP COLUMN unused",
          "DROP TABLE dropped",
          route.source() == Source.SQLSERVER
              ? "EXEC sp_rename 'renamed', 'successor'"
              : "ALTER TABLE renamed RENAME TO successor");
      awaitStates(
          pipeline,
          "dropped orphaned",
          "empty_one blocked",
          "filled blocked",
          "renamed orphaned",
          "successor streaming");

      source.execute(
          "CREATE TABLE dropped (id int PRIMARY KEY, unused int)",
          "INSERT INTO dropped VALUES (3, 3)");
      pipeline.awaitMirrored("dropped");
      awaitStates(
          pipeline,
          "dropped streaming",
          "empty_one blocked",
          "filled blocked",
          "renamed orphaned",
          "successor streaming");
    }
  }

  private static void awaitStates(Pipeline pipeline, String... states) {
    pipeline.awaitAsserted(
        () ->
            assertThat(
                    pipeline.target().column("SELECT mirror || ' ' || state FROM _rowtide_ledger"))
                .containsExactlyInAnyOrder(states));
  }
}
