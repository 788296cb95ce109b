package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MySQL's booleans, zero dates and wide latin1 tables, from a real source. */
class MySqlHabitsIT {
  private static final String ZERO = "'0000-00-00'";

  static List<Route> routes() {
    List<Route> all = new ArrayList<>();
    for (Source source : List.of(Source.MYSQL, Source.MARIADB)) {
      Stream.of(Target.values()).forEach(target -> all.add(new Route(source, target)));
      all.add(new Route(source, Target.POSTGRES, Method.TRIGGER));
      all.add(new Route(source, Target.POSTGRES, Method.COMPARE));
    }
    return Matrix.of(
        all,
        route ->
            route.method() == Method.LOG
                && (route.source() == Source.MYSQL)
                    == Set.of(Target.POSTGRES, Target.MARIADB).contains(route.target()));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void flagsBecomeBooleansAndZeroDatesNullAndAWideTableFits(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      String wide =
          IntStream.range(0, 220).mapToObj(i -> "c" + i).collect(joining("%1$s, ", "", "%1$s"));
      String full = ", REPEAT('é', 30)".repeat(220);
      source.execute(
          "SET sql_mode = 'ALLOW_INVALID_DATES'",
          "CREATE TABLE t (id int PRIMARY KEY, flag tinyint(1), n tinyint, d date NOT NULL, m datetime(3), s timestamp NULL)",
          "INSERT INTO t VALUES (1, 1, 5, %1$s, %1$s, %1$s), (2, 0, 1, '2024-02-29', NULL, NULL)"
              .formatted(ZERO),
          "CREATE TABLE odd (id int PRIMARY KEY, d date)",
          "INSERT INTO odd VALUES (1, '2023-00-09'), (2, '2023-02-30'), (3, %s)".formatted(ZERO),
          "CREATE TABLE wide (id int PRIMARY KEY, %s) CHARACTER SET latin1"
              .formatted(wide.formatted(" varchar(30)")),
          "INSERT INTO wide VALUES (1%s)".formatted(full));
      pipeline
          .sinkConnector()
          .set("tinyint1.as.boolean", " True")
          .set("zero.dates.as.null", true)
          .set("table.%s.odd.invalid.dates.as.null".formatted(source.schema()), true);
      pipeline.start().awaitMirrored("wide");
      source.execute(
          "INSERT INTO t VALUES (3, 1, 5, %1$s, %1$s, %1$s)".formatted(ZERO),
          "ALTER TABLE wide ADD later varchar(30), ADD note varchar(500)",
          "INSERT INTO wide VALUES (2%s, REPEAT('ÿ', 30), 'a')".formatted(full),
          "UPDATE wide SET c219 = '€ ' WHERE id = 1");

      String yes = route.target() == Target.SQLSERVER ? "1" : "TRUE";
      pipeline.awaitAsserted(
          () ->
              assertThat(
                      target.column(
                          "SELECT id FROM t WHERE flag = %s AND n = 5 AND d IS NULL AND m IS NULL AND s IS NULL ORDER BY id"
                              .formatted(yes)))
                  .containsExactly("1", "3"));
      pipeline.await("NULLs", () -> target.number("SELECT count(*) - count(d) FROM odd") == 3);
      pipeline.awaitMirrored("wide");
      assertThat(pipeline.verify(Duration.ofSeconds(10)))
          .hasSize(3)
          .allMatch(VerificationResult::isEqual);

      pipeline.sinkConnector().expectHeldTables();
      source.execute("UPDATE t SET flag = 5 WHERE id = 2");
      String reason = "SELECT reason FROM _rowtide_ledger WHERE state = 'blocked'";
      pipeline.awaitAsserted(
          () ->
              assertThat(target.value(reason))
                  .contains("column flag", "other than 0 and 1", "column.types=flag:as_is"));
      assertThat(target.number("SELECT count(*) FROM t WHERE flag = " + yes)).isEqualTo(2);
    }
  }
}
