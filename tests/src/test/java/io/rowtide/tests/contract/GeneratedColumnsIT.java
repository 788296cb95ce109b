package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Virtual columns are carried by each method but PostgreSQL's log, which refuses them. */
class GeneratedColumnsIT {
  @ParameterizedTest
  @CsvSource({"POSTGRES, TRIGGER", "MYSQL, LOG", "MARIADB, LOG"})
  void valuesFollowTheRowAndTheExpression(Source kind, Method method) {
    try (Pipeline pipeline = new Route(kind, Target.POSTGRES, method).pipeline()) {
      Database source = pipeline.source();
      boolean postgres = kind == Source.POSTGRES;
      boolean onlyStored = postgres && source.number("SHOW server_version_num") < 180_000;
      String virtual = "int GENERATED ALWAYS AS (%s) " + (onlyStored ? "STORED" : "VIRTUAL");
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, n int, s int GENERATED ALWAYS AS (n + 1) STORED, v %s)"
              .formatted(virtual.formatted("n * 2")),
          "INSERT INTO t (id, n) VALUES (1, 1), (2, 2)");
      pipeline.start().awaitMirrored("t");

      source.execute("UPDATE t SET n = 10 WHERE id = 1", "INSERT INTO t (id, n) VALUES (3, 3)");
      pipeline.awaitMirrored("t");
      source.execute("ALTER TABLE t ADD late " + virtual.formatted("n * 3"));
      pipeline.awaitMirrored("t");
      if (!onlyStored) {
        source.execute(
            postgres
                ? "ALTER TABLE t ALTER v SET EXPRESSION AS (n * 5)"
                : "ALTER TABLE t MODIFY v " + virtual.formatted("n * 5"));
        pipeline.awaitMirrored("t");
      }
    }
  }
}
