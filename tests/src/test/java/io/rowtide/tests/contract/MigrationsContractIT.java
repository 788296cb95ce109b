package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.Writers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under {@code evolve}, a mirror follows its source's migrations and keeps its old values. */
class MigrationsContractIT {
  /** A key below those that the writers touch. */
  private static final int QUIET = -1;

  /** Of MySQL and MariaDB, only the log can prove a rename. */
  static List<Route> routes() {
    return Route.withLakes(
        Matrix.of(
            Route.every()
                .filter(route -> !route.readsChangeTables())
                .filter(route -> route.method() == Method.LOG || !isMySql(route.source()))
                .toList(),
            route ->
                route.isTargetsTurn()
                    && route.method() != Method.COMPARE
                    && route.method() != Method.FULL_REFRESH));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void ordinaryMigrationsUnderWritesNeedNobody(Route route) {
    Source engine = route.source();
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, n int, note varchar(5)%s, tier int, old int)"
              .formatted(isMySql(engine) ? " CHARACTER SET utf8mb3" : ""));
      IntStream.range(QUIET, 20)
          .forEach(id -> source.execute("INSERT INTO t VALUES (%s, 0, 'a', 3, 7)".formatted(id)));
      pipeline.sinkConnector().set("drift.policy", "evolve");
      pipeline.start().awaitMirrored("t");

      try (Writers writers = new Writers(source, 1, Duration.ofMillis(5), Writers.mixed("t", 20))) {
        for (String migration : migrations(engine)) {
          source.execute(migration);
          writers.awaitMore(10);
        }
      }

      pipeline.awaitMirrored("t");
      assertThat(pipeline.target().rows("SELECT old, grade FROM t WHERE id = " + QUIET))
          .containsExactly(List.of("7", "3"));
      assertThat(mirrorColumns(pipeline)).doesNotContain("tier", "level");
      assertThat(pipeline.verify(Duration.ofSeconds(20))).allMatch(result -> result.isEqual());
    }
  }

  /** The history's closed version shows where each value went, since no snapshot mends that. */
  @ParameterizedTest
  @MethodSource(Route.LOGS)
  void renamesThatAStoppedSourceMissedAreFollowedThroughTransforms(Route route) {
    Source engine = route.source();
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, a int, b int, c int, d int)",
          "INSERT INTO t VALUES (1, 1, 2, 3, 4), (2, 0, 0, 0, 0)");
      pipeline.converters(Pipeline.STOCK_CONVERTER, Pipeline.FAST_CONVERTER);
      pipeline
          .sinkConnector()
          .set("drift.policy", "evolve")
          .set("write.mode", "history")
          .set("transforms", "flat,rename")
          .set("transforms.flat.type", "io.rowtide.smt.ChangeColumns")
          .set("transforms.rename.type", "io.rowtide.smt.RenameColumns")
          .set("transforms.rename.rules", "t.id:number");
      pipeline.start();
      awaitRows(pipeline, "SELECT count(*) FROM t", "2");
      source.execute("DELETE FROM t WHERE id = 1");
      awaitRows(pipeline, "SELECT count(*) FROM t WHERE _current", "1");

      pipeline.sourceConnector().stop();
      for (String names : List.of("a x", "b a", "x b", "c y", "y e")) {
        String[] pair = names.split(" ", -1);
        source.execute(engine.renameColumn("t", pair[0], pair[1]), "UPDATE t SET d = d + 1");
      }
      source.execute("ALTER TABLE t DROP COLUMN d, ADD COLUMN f int", "UPDATE t SET f = 9");
      pipeline.sourceConnector().resume();

      awaitRows(pipeline, "SELECT f FROM t WHERE _current", "9");
      assertThat(pipeline.target().rows("SELECT b, a, e, d, f FROM t WHERE number = 1"))
          .containsExactly(Arrays.asList("1", "2", "3", "4", null));
    }
  }

  @ParameterizedTest
  @MethodSource(MirrorTarget.POSTGRES_AND_LAKES)
  void whatIsHiddenIsNeitherKeptNorSwappedIntoTheClear(MirrorTarget into) {
    try (Pipeline pipeline = new Pipeline(into)) {
      Database source = pipeline.source();
      for (String table : List.of("excluded", "dropped")) {
        source.execute(
            "CREATE TABLE %s (id int PRIMARY KEY, ssn text)".formatted(table),
            "INSERT INTO %s VALUES (1, 'secret')".formatted(table));
      }
      source.execute(
          "CREATE TABLE swapped (id int PRIMARY KEY, email text, city text)",
          "INSERT INTO swapped VALUES (1, 'secret', 'Oslo')");
      pipeline
          .sinkConnector()
          .expectHeldTables()
          .set("drift.policy", "evolve")
          .set("transforms", "mask")
          .set("transforms.mask.type", "io.rowtide.smt.Mask")
          .set("transforms.mask.secret", "sixteen or more characters")
          .set("transforms.mask.rules", "swapped.email:fixed(x)");
      pipeline.start().awaitMirrored("excluded", "dropped");
      awaitRows(pipeline, "SELECT city FROM swapped", "Oslo");
      source.execute("ALTER TABLE dropped DROP ssn", "INSERT INTO dropped VALUES (2)");
      pipeline.awaitMirrored("dropped");

      source.execute(
          "DO $$ BEGIN ALTER TABLE swapped RENAME email TO x; ALTER TABLE swapped RENAME city TO email; ALTER TABLE swapped RENAME x TO city; END $$");
      pipeline.sourceConnector().set("columns.exclude", "ssn").start();
      source.execute("INSERT INTO dropped VALUES (3)");

      awaitRows(
          pipeline,
          "SELECT mirror FROM _rowtide_ledger WHERE state = 'blocked' AND reason LIKE '%rowtide rewrite%' ORDER BY 1",
          "dropped",
          "excluded");
      awaitRows(
          pipeline,
          "SELECT mirror FROM _rowtide_ledger WHERE state = 'blocked' AND reason LIKE '%was hidden%'",
          "swapped");
      awaitRows(pipeline, "SELECT city FROM swapped", "Oslo");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  @Tag("long")
  void aColumnThatIsRenamedIntoAnExclusionIsNotKept(Source engine) {
    try (Pipeline pipeline = new Route(engine, Target.POSTGRES).pipeline()) {
      Database source = pipeline.source();
      source.execute(
          "CREATE TABLE staff (id int PRIMARY KEY, ssn int, fax int)",
          "CREATE TABLE people (id int PRIMARY KEY, national_id int)",
          "INSERT INTO staff VALUES (1, 5, 6)",
          "INSERT INTO people VALUES (1, 7)");
      pipeline.sourceConnector().set("columns.exclude", "ssn");
      pipeline.sinkConnector().expectHeldTables().set("drift.policy", "evolve");
      pipeline.start().awaitMirrored("people");
      awaitRows(pipeline, "SELECT fax FROM staff", "6");
      source.execute(
          engine.renameColumn("people", "national_id", "ssn"),
          "INSERT INTO people VALUES (2, 8)",
          "ALTER TABLE staff DROP COLUMN fax",
          "INSERT INTO staff VALUES (2, 9)");
      awaitRows(pipeline, "SELECT count(*) FROM staff", "2");
      awaitRows(
          pipeline,
          "SELECT mirror FROM _rowtide_ledger WHERE state = 'blocked' AND reason LIKE '%DROP COLUMN \"national_id\"%'",
          "people");
    }
  }

  /** Nobody writes after the rules are added. */
  @ParameterizedTest
  @ValueSource(strings = {"event", "batch"})
  @Tag("long")
  void aNewRuleOfTheSourcesReachesAKeptColumn(String format) {
    try (Pipeline pipeline = new Pipeline()) {
      Database source = pipeline.source();
      Map<String, String> dropped =
          Map.of(
              "masked", "fax", "listed", "pin", "excluded", "ssn", "hashed", "email", "clear", "x");
      dropped.forEach(
          (table, column) ->
              source.execute(
                  "CREATE TABLE %s (id int PRIMARY KEY, %s text)".formatted(table, column),
                  "INSERT INTO %s VALUES (1, 'secret')".formatted(table)));
      pipeline.sinkConnector().expectHeldTables().set("drift.policy", "evolve");
      Connector capture = pipeline.sourceConnector().set("record.format", format);
      capture
          .set("columns.future", "fax, ssn, email")
          .set("transforms", "mask")
          .set("transforms.mask.type", "io.rowtide.smt.Mask")
          .set("transforms.mask.secret", "sixteen or more characters")
          .set("transforms.mask.rules", "*.email:hash");
      pipeline.start();
      for (String table : dropped.keySet()) {
        awaitRows(pipeline, "SELECT id FROM " + table, "1");
        source.execute(
            "ALTER TABLE %s DROP %s".formatted(table, dropped.get(table)),
            "INSERT INTO %s VALUES (2)".formatted(table));
        awaitRows(pipeline, "SELECT id FROM %s ORDER BY id".formatted(table), "1", "2");
      }

      capture
          .set("columns.exclude", "ssn")
          .set("transforms", "mask,select")
          .set("transforms.mask.rules", "*.email:hash, *.fax:last(2)")
          .set("transforms.select.type", "io.rowtide.smt.SelectColumns")
          .set("transforms.select.columns", "listed.id")
          .start();

      String held =
          "SELECT mirror FROM _rowtide_ledger WHERE state = 'blocked' AND reason LIKE '%DROP COLUMN%' ORDER BY 1";
      awaitRows(pipeline, held, "excluded", "listed", "masked");
      pipeline.target().execute("ALTER TABLE masked DROP fax");
      for (String table : List.of("masked", "hashed", "clear")) {
        source.execute("INSERT INTO %s VALUES (3)".formatted(table));
        awaitRows(pipeline, "SELECT max(id) FROM " + table, "3");
      }
    }
  }

  /** Each change of a type is followed by a value that only the new type holds. */
  private static List<String> migrations(Source engine) {
    List<String> retyping =
        switch (engine) {
          case POSTGRES ->
              List.of(
                  "ALTER TABLE t ALTER note TYPE varchar(40)",
                  "ALTER TABLE t ALTER id TYPE bigint, ALTER n TYPE bigint",
                  "INSERT INTO t (id, n, note) VALUES (5000000000, 6000000000, 'longer than it was')");
          case MYSQL, MARIADB ->
              List.of(
                  "ALTER TABLE t MODIFY note varchar(40) CHARACTER SET utf8mb3",
                  "ALTER TABLE t MODIFY id bigint, MODIFY n bigint",
                  "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4",
                  "INSERT INTO t (id, n, note) VALUES (5000000000, 6000000000, 'four bytes: \uD83C\uDF0A')");
          case SQLSERVER ->
              List.of(
                  "ALTER TABLE t ALTER COLUMN note varchar(40)",
                  "ALTER TABLE t ALTER COLUMN n bigint",
                  "INSERT INTO t (id, n, note) VALUES (-2, 6000000000, 'longer than it was')");
        };
    return Stream.concat(
            retyping.stream(),
            Stream.of(
                engine.renameColumn("t", "tier", "level"),
                isMySql(engine)
                    ? "ALTER TABLE t CHANGE level grade bigint"
                    : engine.renameColumn("t", "level", "grade"),
                "ALTER TABLE t DROP COLUMN old",
                "ALTER TABLE t ADD fresh int NOT NULL DEFAULT 4"))
        .toList();
  }

  private static List<String> mirrorColumns(Pipeline pipeline) {
    return pipeline
        .target()
        .column(
            "SELECT mirror_column FROM _rowtide_ledger_schemas s JOIN _rowtide_ledger l ON l.schema_version = s.schema_version");
  }

  private static void awaitRows(Pipeline pipeline, String query, String... expected) {
    pipeline.awaitAsserted(
        () -> assertThat(pipeline.target().column(query)).containsExactly(expected));
  }

  private static boolean isMySql(Source engine) {
    return engine == Source.MYSQL || engine == Source.MARIADB;
  }
}
