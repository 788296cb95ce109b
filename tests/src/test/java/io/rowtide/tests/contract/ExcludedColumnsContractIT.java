package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A column that is excluded at the source is in no event. */
class ExcludedColumnsContractIT {
  static List<Route> routes() {
    return Matrix.of(Route.captures(), Route::isCapturesTurn);
  }

  @ParameterizedTest
  @MethodSource("routes")
  void excludedColumnNeverReachesTheTopicEvenWhenRenamed(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Connector capture = pipeline.sourceConnector();
      source.execute(
          "CREATE TABLE t (ssn varchar(20), id int PRIMARY KEY, n int)",
          "INSERT INTO t VALUES ('marker', 1, 1), ('marker', 2, 2)");
      String setting = "table.%s.t.columns.exclude".formatted(source.schema());
      assertThat(capture.set(setting, "id").validate().get(setting))
          .singleElement()
          .asString()
          .contains("part of its key");
      capture.set(setting, " SSN ");
      Table table = Table.named("t").without("ssn");
      pipeline.start().awaitMirrored(table);
      source.execute(
          "INSERT INTO t VALUES ('marker', 3, 3)",
          "UPDATE t SET id = 4, ssn = 'marker2' WHERE id = 1",
          "DELETE FROM t WHERE id = 2");
      pipeline.awaitMirrored(table);

      // SQL Server refuses to rename a column that a change table has.
      if (!route.readsChangeTables()) {
        source.execute(route.source().renameColumn("t", "ssn", "tax_id"), "UPDATE t SET n = 9");
        assertThat(capture.awaitHeldTables()).contains(setting, "SSN");
      }
      assertThat(pipeline.records("t"))
          .noneMatch(
              record -> String.valueOf(record.rawValue()).matches("(?s).*(marker|ssn|tax_id).*"));
    }
  }
}
