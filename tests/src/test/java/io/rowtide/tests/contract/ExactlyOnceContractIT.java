package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In Connect's exactly-once mode, where offsets are committed with their records. */
class ExactlyOnceContractIT {
  @AutoClose
  private static final ConnectWorker WORKER =
      Servers.privateWorker(options -> options.set("exactly.once.source.support", "enabled"));

  static List<Route> routes() {
    return Matrix.of(
        Route.captures(),
        route -> route.isSourcesTurn() && route.method().compareTo(Method.INCREMENTAL) <= 0);
  }

  @ParameterizedTest
  @MethodSource("routes")
  void sourceGoesOnFromWhereItWasStopped(Route route) {
    try (Pipeline pipeline = route.pipeline(WORKER)) {
      Rows.create(pipeline.source(), 5);
      pipeline.sourceConnector().set("exactly.once.support", "required");
      pipeline.start().awaitMirrored("t");

      pipeline.sourceConnector().stop();
      pipeline
          .source()
          .execute(
              "INSERT INTO t VALUES (6, NULL)",
              "UPDATE t SET n = 0 WHERE id = 1",
              "DELETE FROM t WHERE id = 2");
      pipeline.sourceConnector().resume();

      pipeline.awaitMirrored("t");
    }
  }

  @Test
  void faultIsShownAndRemoved() {
    try (Pipeline pipeline = new Pipeline(WORKER)) {
      Rows.create(pipeline.source(), 5);
      pipeline.sourceConnector().set("exactly.once.support", "required");
      pipeline.start().awaitMirrored("t");

      pipeline.source().execute("CREATE TABLE child () INHERITS (t)");
      assertThat(pipeline.sourceConnector().awaitHeldTables()).contains("public.child inherits");
      pipeline.source().execute("DELETE FROM t WHERE id = 1", "DROP TABLE child");

      pipeline.awaitMirrored("t");
      pipeline.await("the fault to go", () -> pipeline.sourceConnector().offsets().size() == 1);
    }
  }
}
