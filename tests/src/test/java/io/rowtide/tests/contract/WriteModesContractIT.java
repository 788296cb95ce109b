package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.LakeTarget;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Writers;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * In every write mode, the rows that stand for the source's equal them, and a replay changes
 * nothing.
 */
class WriteModesContractIT {
  private static final int ROWS = 40;

  /** By mode, the condition for a row {@code t} to stand for one of the source's. */
  private static final Map<String, String> LIVE =
      Map.of(
          "mirror",
          "1 = 1",
          "soft_delete",
          "_deleted = '0'",
          "history",
          "_current = '1'",
          "append",
          "_op <> 'D' AND _seq = (SELECT max(_seq) FROM append later WHERE later.id = t.id)");

  private static final String OVERLAPS =
      "SELECT a.id FROM history a JOIN history b ON a.id = b.id AND a._seq < b._seq WHERE a._current = '1' OR a._valid_to IS NULL OR a._valid_to > b._valid_from OR a._valid_to < a._valid_from";

  static List<Route> routes() {
    return Route.withLakes(Route.all());
  }

  static List<MirrorTarget> targets() {
    return List.of(
        Target.POSTGRES, Target.MYSQL, Target.SQLSERVER, LakeTarget.ICEBERG_2_IN_A_FOLDER);
  }

  @ParameterizedTest
  @MethodSource("targets")
  void everyModeFollowsTheSourceAndIgnoresAReplay(MirrorTarget target) {
    follow(new Route(Source.POSTGRES, target));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("routes")
  void itDoesSoOnEveryRoute(Route route) {
    follow(route);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("routes")
  void aNewSnapshotOpensNoVersionWhateverTheTypes(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      TypeSamples samples = route.source().samples().into(route.target());
      SampleTable table = new SampleTable("t", samples.fitting());
      pipeline.source().execute(samples.setup());
      table.create(pipeline.source());
      table.insert(pipeline.source(), 1);
      pipeline.sinkConnector().set("write.mode", "history");
      pipeline.start().awaitMirrored("t");
      table.insert(pipeline.source(), 101);
      pipeline.awaitMirrored("t");

      snapshotAgain(pipeline);

      assertThat(pipeline.differences(Table.named("t"))).isEmpty();
    }
  }

  private static void follow(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      List<String> modes = LIVE.keySet().stream().sorted().toList();
      for (String mode : modes) {
        source.execute(
            "CREATE TABLE %s (id int PRIMARY KEY, n int, body %s)"
                .formatted(mode, route.source().longText()));
        if (route.source() == Source.POSTGRES) {
          // Its updates then leave the body out.
          source.execute("ALTER TABLE %s ALTER body SET STORAGE EXTERNAL".formatted(mode));
        }
        fill(route, source, mode);
        pipeline
            .sinkConnector()
            .set("table.%s.%s.write.mode".formatted(source.schema(), mode), mode);
      }
      pipeline.start();
      awaitLive(pipeline);

      for (String mode : modes) {
        source.execute(route.empty(mode));
        fill(route, source, mode);
      }
      try (Writers writers =
          new Writers(
              source,
              1,
              seeded ->
                  Writers.mixed(modes.get(seeded.nextInt(modes.size())), ROWS).apply(seeded))) {
        writers.awaitMore(200);
      }
      awaitLive(pipeline);

      String versions = "SELECT id, n, _seq, _valid_from, _valid_to FROM history ORDER BY id, _seq";
      List<List<String>> before = target.rows(versions);
      snapshotAgain(pipeline);
      assertThat(target.rows(versions)).hasSizeGreaterThan(2 * ROWS).isEqualTo(before);
      assertThat(target.rows(OVERLAPS)).isEmpty();

      pipeline.sinkConnector().stop();
      List<?> all = everything(target, modes);
      String duplicates = "SELECT sum(duplicates) FROM _rowtide_ledger";
      long replayed =
          target.number(duplicates)
              + modes.stream()
                  .flatMap(mode -> pipeline.records(mode).stream())
                  .filter(record -> !record.isTombstone())
                  .count();
      pipeline.sinkConnector().deleteOffsets();
      pipeline.sinkConnector().resume();
      pipeline.awaitAsserted(
          () ->
              assertThat(target.number(duplicates))
                  .as("events replayed")
                  .isGreaterThanOrEqualTo(replayed));
      assertThat(everything(target, modes)).isEqualTo(all);
      awaitLive(pipeline);
      target.engine().requireReadersAgree(target, modes);
    }
  }

  private static void fill(Route route, Database source, String table) {
    source.execute(
        IntStream.range(0, ROWS)
            .mapToObj(
                id -> "(%1$s, %1$s, %2$s('%1$s;', 1500))".formatted(id, route.source().repeat()))
            .collect(joining(", ", "INSERT INTO " + table + " VALUES ", "")));
  }

  private static void awaitLive(Pipeline pipeline) {
    String rows = "SELECT id, n, body FROM %s t WHERE %s ORDER BY id";
    pipeline.awaitAsserted(
        () ->
            LIVE.forEach(
                (mode, live) ->
                    assertThat(pipeline.target().rows(rows.formatted(mode, live)))
                        .as(mode)
                        .isEqualTo(pipeline.source().rows(rows.formatted(mode, "1 = 1")))));
  }

  private static void snapshotAgain(Pipeline pipeline) {
    long last = pipeline.target().number("SELECT max(generation) FROM _rowtide_ledger");
    pipeline.sourceConnector().set("snapshot.version", 2).start();
    pipeline.await(
        "the snapshot",
        () ->
            pipeline
                .target()
                .rows(
                    "SELECT 1 FROM _rowtide_ledger WHERE generation <= ? OR state <> 'streaming'",
                    last)
                .isEmpty());
  }

  private static List<?> everything(Database target, List<String> tables) {
    return tables.stream()
        .map(table -> target.rows("SELECT * FROM " + table + " ORDER BY id, _seq"))
        .toList();
  }
}
