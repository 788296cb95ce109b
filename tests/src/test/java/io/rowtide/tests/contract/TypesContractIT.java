package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every type with its extremes arrives exactly, from snapshot and from log. What a target cannot
 * hold is refused with the column and a setting, and arrives exactly once that is set.
 */
class TypesContractIT {
  private static final Pattern REFUSAL =
      Pattern.compile(
          "column (\\w+) .* add (\\1:\\S+) to (table\\.\\w+\\.beyond\\.column\\.types)\\.");

  @ParameterizedTest
  @MethodSource(Route.ALL)
  void everyValueIsExactOrRefusedWithItsRemedy(Route route) {
    TypeSamples samples = route.source().samples();
    List<SampleTable> tables =
        List.of(
            new SampleTable("fitting", samples.fitting()),
            new SampleTable("beyond", samples.beyond()));
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      source.execute(samples.setup());
      tables.forEach(table -> table.create(source));
      tables.forEach(table -> table.insert(source, 1));

      pipeline.start();
      for (Optional<String> refusal = awaitOutcome(pipeline);
          refusal.isPresent();
          refusal = awaitOutcome(pipeline)) {
        assertThat(route.source().name()).as(refusal.get()).isNotEqualTo(route.target().name());
        follow(refusal.get(), pipeline);
      }
      pipeline.awaitMirrored("fitting", "beyond");

      tables.forEach(table -> table.insert(source, 101));
      source.execute(
          "UPDATE fitting SET n = 1 WHERE id > 100", "UPDATE beyond SET n = 1 WHERE id > 100");
      pipeline.awaitMirrored("fitting", "beyond");
      for (String table : List.of("fitting", "beyond")) {
        assertThat(pipeline.target().column("SELECT DISTINCT _op FROM " + table + " ORDER BY 1"))
            .containsExactly("S", "U");
      }
    }
  }

  /** The sink's refusal; empty once the values that it might refuse are mirrored. */
  private static Optional<String> awaitOutcome(Pipeline pipeline) {
    return pipeline.awaitMirroredOrSinkFailure(Table.named("beyond"));
  }

  /** Does what the message says, as its reader would. */
  private static void follow(String message, Pipeline pipeline) {
    Connector sink = pipeline.sinkConnector();
    Matcher advice = REFUSAL.matcher(message);
    assertThat(advice.find()).as("a column and a setting in: %s", message).isTrue();
    String earlier = sink.config().getOrDefault(advice.group(3), "");
    assertThat(earlier).as("advice that did not help: %s", message).doesNotContain(advice.group(1));
    sink.set(
        advice.group(3), earlier.isEmpty() ? advice.group(2) : earlier + ", " + advice.group(2));
    sink.start();
  }
}
