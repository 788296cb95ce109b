package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The remedies of connectors that were made from JSON, on each target. */
@Tag("long")
class ResolveIT {
  @ParameterizedTest
  @EnumSource
  void runsTheTargetsOwnSqlWhileAnotherTableIsBusy(Target target) {
    try (Pipeline pipeline = new Pipeline(Servers.postgres(), target.engine())) {
      pipeline
          .source()
          .execute(
              "CREATE TABLE busy (id int PRIMARY KEY, n int)",
              "CREATE TABLE held (id int PRIMARY KEY, a text, b text); INSERT INTO held VALUES (1, 'a', 'b')");
      pipeline.sinkConnector().expectHeldTables();
      pipeline.start().awaitMirrored("held");
      Object[] resolve = {
        "resolve",
        "--sink",
        pipeline.sinkConnector().name(),
        "--connect",
        pipeline.worker().url(),
        "--yes"
      };

      try (Writers writers =
          new Writers(pipeline.source(), 1, Duration.ofMillis(20), Writers.mixed("busy", 50))) {
        pipeline.source().execute("ALTER TABLE held DROP a, DROP b; INSERT INTO held VALUES (2)");
        pipeline.sinkConnector().awaitHeldTables();
        assertThat(Outcome.of(Map.of(), "", resolve).expect(0))
            .contains("public.held: it has gone on");
        writers.awaitMore(10);
      }
      pipeline.awaitMirrored("held", "busy");

      pipeline.target().execute("DROP TABLE held");
      pipeline.source().execute("INSERT INTO held VALUES (3)");
      pipeline.awaitAsserted(
          () ->
              assertThat(Outcome.of(Map.of(), "", resolve).expect(0))
                  .contains("table.public.held.snapshot.version", "it has gone on"));
      pipeline.awaitMirrored("held");
    }
  }
}
