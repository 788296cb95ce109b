package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The mirror converges through {@code kill -9}, under writes. */
class CrashContractIT {
  private static final int ROWS = 150_000;

  static Stream<Arguments> routesAndModes() {
    return Route.all().stream()
        .flatMap(route -> Stream.of(Arguments.of(route, false), Arguments.of(route, true)));
  }

  @ParameterizedTest(name = "{0}, exactly once: {1}")
  @MethodSource("routesAndModes")
  void killedWorkerResumesItsSnapshotAndItsStream(Route route, boolean exactlyOnce) {
    try (ConnectWorker worker =
            Servers.privateWorker(
                options ->
                    options.set(
                        "exactly.once.source.support", exactlyOnce ? "enabled" : "disabled"));
        Pipeline pipeline = new Pipeline(worker, route.source().get(), route.target().get())) {
      Rows.create(pipeline.source(), ROWS);
      Connector capture = pipeline.patience(Duration.ofMinutes(2)).sourceConnector();
      capture
          .set("snapshot.chunk.rows", 250)
          .set("exactly.once.support", exactlyOnce ? "required" : "requested");

      try (Writers writers = new Writers(pipeline.source(), 1, Writers.mixed("t", ROWS))) {
        pipeline
            .start()
            .await("a stored cursor", () -> offsets(capture).matches(".* reading \\d.*"));
        worker.kill();
        assertThat(snapshotRows(pipeline))
            .noneMatch(row -> row.path("snapshot").asText().equals("last"));
        writers.awaitMore(100);
        worker.start();
        pipeline.await("the snapshot's end", () -> offsets(capture).contains(" whole"));

        writers.awaitMore(100);
        worker.kill();
        writers.awaitMore(100);
        worker.start();
      }

      pipeline.awaitMirrored("t");
      assertThat(
              snapshotRows(pipeline).stream()
                  .map(row -> row.path("generation").asLong())
                  .distinct())
          .as("a snapshot that began again would be a new generation")
          .hasSize(1);
    }
  }

  private static String offsets(Connector capture) {
    return capture.offsets().toString();
  }

  private static List<JsonNode> snapshotRows(Pipeline pipeline) {
    return pipeline.records("t").stream()
        .filter(record -> !record.isTombstone() && record.rawValue().contains("\"op\":\"r\""))
        .map(record -> record.value().path("source"))
        .toList();
  }
}
