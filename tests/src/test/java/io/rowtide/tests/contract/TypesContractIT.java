package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every type with its extremes arrives exactly, in a snapshot and as a change. What a target cannot
 * hold is refused with the column and a setting, and arrives exactly once that is set. Each such
 * case has a table, which pauses alone, so that no refusal hides another.
 */
@ParameterizedClass
@MethodSource("routes")
class TypesContractIT {
  private static final String FITTING = "fitting";
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?s)column (\\w+) .* set (table\\.\\S+\\.column\\.types)=(\\1:\\S+) on the sink");

  @AutoClose private final Pipeline pipeline;
  private final Route route;
  private final Database source;
  private final Database target;
  private final List<SampleTable> tables = new ArrayList<>();
  private final Set<String> followed = new HashSet<>();

  /** Queries and triggers read rows as a snapshot does, so a short run has only the log. */
  static List<Route> routes() {
    return Matrix.withLakes(
        Matrix.of(
            Stream.concat(
                    Route.all().stream(), Route.methods().stream().filter(Route::isTargetsTurn))
                .distinct()
                .toList(),
            route ->
                route.method() == Method.LOG
                    && (route.isTargetsTurn()
                        || (route.source() == Source.POSTGRES && route.target() == Target.DUCKDB))),
        Route.intoLakes(Route.all()));
  }

  TypesContractIT(Route route) {
    this.route = route;
    pipeline = route.pipeline();
    source = pipeline.source();
    target = pipeline.target();
  }

  @Test
  void everyValueIsExactOrRefusedWithItsRemedy() {
    TypeSamples samples = route.source().samples().into(route.target());
    samples
        .beyond()
        .lines()
        .forEach(line -> tables.add(new SampleTable("beyond" + tables.size(), line)));
    tables.add(new SampleTable(FITTING, samples.fitting()));
    source.execute(samples.setup());
    tables.forEach(table -> table.create(source));
    tables.forEach(table -> table.insert(source, 1));

    pipeline.sinkConnector().expectHeldTables();
    if (route.method() == Method.FULL_REFRESH) {
      // So many tables, refreshed more often, would outrun the sink.
      pipeline.sourceConnector().set("compare.interval.ms", 5000);
    }
    pipeline.start();
    for (Map<String, String> refusals = awaitOutcome();
        !refusals.isEmpty();
        refusals = awaitOutcome()) {
      assertThat(refusals).doesNotContainKey(FITTING);
      assertThat(source.engine())
          .as("a target that said %s", refusals)
          .isNotSameAs(target.engine());
      pipeline.sinkConnector().stop();
      refusals.values().forEach(this::follow);
      pipeline.sinkConnector().start();
    }

    for (SampleTable table : tables) {
      table.insert(source, 101);
      table.insert(source, 201);
    }
    assertThat(awaitOutcome()).isEmpty();
    tables.forEach(
        table -> source.execute("UPDATE %s SET n = 1 WHERE id > 200".formatted(table.name())));
    assertThat(awaitOutcome()).isEmpty();
    assertThat(pipeline.verify(Duration.ZERO))
        .as("what verifying finds")
        .hasSize(tables.size())
        .allMatch(VerificationResult::isEqual);
    assertThat(target.column("SELECT DISTINCT _op FROM fitting"))
        .hasSameElementsAs(
            route.method() == Method.FULL_REFRESH ? List.of("S") : List.of("S", "I", "U"));
    target.engine().requireReadersAgree(target, tables.stream().map(SampleTable::name).toList());
  }

  /** Waits until each table is mirrored or newly refused, and returns the refusals by table. */
  private Map<String, String> awaitOutcome() {
    Map<String, String> refusals = new HashMap<>();
    for (SampleTable table : tables) {
      pipeline.awaitAsserted(
          () -> {
            String reason =
                target.value(
                    "SELECT reason FROM _rowtide_ledger WHERE state = 'blocked' AND mirror = ?",
                    table.name());
            if (reason == null || followed.contains(reason)) {
              assertThat(pipeline.differences(Table.named(table.name())))
                  .as("%s", reason)
                  .isEmpty();
            } else {
              refusals.put(table.name(), reason);
            }
          });
    }
    return refusals;
  }

  /** Does what a message says: first the setting, then the SQL that fits the mirror to it. */
  private void follow(String message) {
    followed.add(message);
    Matcher advice = ADVICE.matcher(message);
    if (advice.find()) {
      assertThat(pipeline.sinkConnector().config())
          .as("%s", message)
          .doesNotContainKey(advice.group(2));
      pipeline.sinkConnector().set(advice.group(2), advice.group(3));
      return;
    }
    target.runSqlOf(message);
  }
}
