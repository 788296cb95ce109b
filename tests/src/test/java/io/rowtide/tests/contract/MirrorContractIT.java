package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.LakeTarget;
import io.rowtide.tests.fixture.Pipeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds on every route: once writes stop, the mirror equals the source. */
class MirrorContractIT {
  static List<Route> routes() {
    List<Route> routes = new ArrayList<>(Route.withLakes(Route.methods()));
    // Every run has a lake.
    routes.add(new Route(Source.POSTGRES, LakeTarget.ICEBERG_3_ON_S3));
    return routes;
  }

  @ParameterizedTest
  @MethodSource("routes")
  void followsEveryKindOfChangeAndARestart(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Rows.create(source, 5);
      pipeline.start().awaitMirrored("t");

      apply(
          pipeline,
          "INSERT INTO t VALUES (6, NULL)",
          "UPDATE t SET n = 0 WHERE id = 1",
          "DELETE FROM t WHERE id = 2");
      assertThat(pipeline.target().column("SELECT _op FROM t ORDER BY id"))
          .isEqualTo(
              route.method() == Method.FULL_REFRESH
                  ? Collections.nCopies(5, "S")
                  : List.of("U", "S", "S", "S", "I"));

      apply(pipeline, "UPDATE t SET id = id + 100");
      apply(
          pipeline,
          "UPDATE t SET id = id - 1 WHERE id = 103",
          "UPDATE t SET id = id - 1 WHERE id = 104");
      if (route.source() == Source.SQLSERVER && route.method() == Method.TRIGGER) {
        // Only a full read finds its truncate.
        pipeline.sourceConnector().set("compare.interval.ms", 500).start();
      }
      apply(
          pipeline,
          "INSERT INTO t VALUES (7, 7)",
          route.empty("t"),
          "INSERT INTO t VALUES (8, 8), (9, 9)");
      widen(
          route,
          pipeline,
          "ALTER TABLE t ADD note varchar(10)",
          "UPDATE t SET note = 'a' WHERE id = 8");
      widen(route, pipeline, "ALTER TABLE t ADD tier int DEFAULT 4");

      pipeline.sourceConnector().stop();
      pipeline.sinkConnector().stop();
      source.execute("DELETE FROM t WHERE id = 8", "INSERT INTO t VALUES (10, 10, 'b', NULL)");
      pipeline.sourceConnector().resume();
      pipeline.sinkConnector().resume();
      pipeline.awaitMirrored("t");
    }
  }

  /** A change table gets no new column, so starting again makes the table another. */
  private static void widen(Route route, Pipeline pipeline, String... statements) {
    if (route.readsChangeTables()) {
      pipeline.sourceConnector().stop();
      pipeline.source().execute(statements);
      pipeline.start().awaitMirrored("t");
    } else {
      apply(pipeline, statements);
    }
  }

  private static void apply(Pipeline pipeline, String... statements) {
    pipeline.source().execute(statements);
    pipeline.awaitMirrored("t");
  }
}
