package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Query and trigger capture converge through {@code kill -9}, under writes. */
class PollingCrashContractIT {
  private static final int ROWS = 500;
  private static final int REFRESHED_ROWS = 3000;

  /** Each method once, and each source, unless the run is long. They share a worker. */
  private static final List<Route> ROUTES =
      Matrix.of(
          Route.captures().stream().filter(route -> route.method() != Method.LOG).toList(),
          Route::isSourcesTurn);

  static List<Boolean> modes() {
    return Matrix.of(List.of(false, true), exactlyOnce -> !exactlyOnce);
  }

  @ParameterizedTest(name = "exactly once: {0}")
  @MethodSource("modes")
  void mirrorsConvergeAndAKilledRefreshShowsNoHalf(boolean exactlyOnce) {
    List<Pipeline> all = new ArrayList<>();
    List<Writers> writers = new ArrayList<>();
    try (ConnectWorker worker =
            Servers.privateWorker(
                options ->
                    options.set(
                        "exactly.once.source.support", exactlyOnce ? "enabled" : "disabled"));
        Pipeline refresh = Method.FULL_REFRESH.configure(new Pipeline(worker))) {
      try {
        for (Route route : ROUTES) {
          Pipeline pipeline = route.pipeline(worker).patience(Duration.ofMinutes(3));
          all.add(pipeline);
          Rows.create(pipeline.source(), ROWS);
          prepare(pipeline, exactlyOnce)
              .sourceConnector()
              .set(route.method().chunkRows(), 100)
              .set("compare.interval.ms", 2000);
          pipeline.start();
          writers.add(
              new Writers(pipeline.source(), 1, Duration.ofMillis(30), Writers.mixed("t", ROWS)));
        }
        all.forEach(pipeline -> pipeline.awaitRecords("t", ROWS + 10));
        beginSlowRefresh(prepare(refresh, exactlyOnce).patience(Duration.ofMinutes(3)));

        worker.kill();
        assertThat(refresh.records("t").size())
            .as("events of the two refreshes")
            .isBetween(REFRESHED_ROWS + 1, 2 * REFRESHED_ROWS - 1);
        assertThat(oldRows(refresh)).isEqualTo(REFRESHED_ROWS);
        writers.forEach(writer -> writer.awaitMore(20));
        worker.start();
        refresh.sourceConnector().set("batch.rows", 200).start();
        refresh.await(
            "the new rows, all at once",
            () -> {
              long old = oldRows(refresh);
              if (old != 0 && old != REFRESHED_ROWS) {
                throw new IllegalStateException("A reader saw " + old + " of the old rows");
              }
              return old == 0;
            });
        refresh.awaitMirrored("t");
        writers.forEach(writer -> writer.awaitMore(20));
        writers.forEach(Writers::close);
        all.forEach(pipeline -> pipeline.awaitMirrored("t"));
      } finally {
        writers.forEach(Writers::close);
        all.forEach(Pipeline::close);
      }
    }
  }

  private static Pipeline prepare(Pipeline pipeline, boolean exactlyOnce) {
    pipeline
        .sourceConnector()
        .set("exactly.once.support", exactlyOnce ? "required" : "requested")
        .set("producer.override.transaction.timeout.ms", 10_000);
    return pipeline;
  }

  /** Loads a table, changes every row, and returns while the sink is staging those. */
  private static void beginSlowRefresh(Pipeline pipeline) {
    Rows.create(pipeline.source(), REFRESHED_ROWS);
    pipeline.sourceConnector().set("schedule", "manual").set("run.request", 1);
    pipeline.start().awaitMirrored("t");
    pipeline.source().execute("UPDATE t SET n = -n");
    pipeline.sourceConnector().set("batch.rows", 1).set("run.request", 2).start();
    pipeline.awaitRecords("t", REFRESHED_ROWS + 20);
  }

  private static long oldRows(Pipeline pipeline) {
    return pipeline.target().number("SELECT count(*) FROM t WHERE n > 0");
  }
}
