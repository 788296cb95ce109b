package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Target;
import io.rowtide.tests.fixture.TopicRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MySQL and MariaDB show a foreign key's cascade to neither log nor trigger. */
class CascadesContractIT {
  static List<Route> routes() {
    return Matrix.of(
        Route.captures().stream()
            .filter(
                route ->
                    (route.source() == Source.MYSQL || route.source() == Source.MARIADB)
                        && !route.method().isQuery())
            .toList(),
        route -> (route.source() == Source.MYSQL) == (route.method() == Method.LOG));
  }

  private static void createFamily(Database source) {
    source.execute(
        "CREATE TABLE parent (id int PRIMARY KEY, code varchar(9) UNIQUE, n int)",
        "CREATE TABLE child (id int PRIMARY KEY, parent int, price decimal(5,2), seen datetime, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "CREATE TABLE grandchild (id int PRIMARY KEY, child int, FOREIGN KEY (child) REFERENCES child (id) ON DELETE SET NULL)",
        "CREATE TABLE by_code (id int PRIMARY KEY, code varchar(9), FOREIGN KEY (code) REFERENCES parent (code) ON UPDATE CASCADE)",
        "INSERT INTO parent VALUES (1, 'a', 0), (2, 'b', 0), (3, 'c', 0), (4, 'd', 0), (5, 'e', 0)",
        "INSERT INTO child SELECT id, id, 1.5, now() FROM parent WHERE id < 5",
        "INSERT INTO grandchild SELECT id, id FROM child",
        "INSERT INTO by_code VALUES (1, 'd'), (2, 'e')");
  }

  @ParameterizedTest
  @MethodSource("routes")
  void onlyTheRowsThatACascadeChangedAreSent(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      createFamily(source);
      pipeline.sourceConnector().set(route.method().chunkRows(), 2);
      pipeline.start();
      assertEvents(pipeline, "rrrr", "rrrr", "rr");

      source.execute("INSERT INTO child VALUES (5, 5, 2.5, now())");
      assertEvents(pipeline, "rrrrc", "rrrr", "rr");
      source.execute("DELETE FROM parent WHERE id = 1");
      assertEvents(pipeline, "rrrrcd", "rrrru", "rr");
      source.execute("UPDATE parent SET code = 'z' WHERE id = 4");
      assertEvents(pipeline, "rrrrcd", "rrrru", "rru");

      pipeline.sourceConnector().stop();
      source.execute("UPDATE parent SET id = 9 WHERE id = 2");
      pipeline.sourceConnector().resume();
      assertEvents(pipeline, "rrrrcdu", "rrrru", "rru");
    }
  }

  /** Once the source calls a table current, Kafka must have the cascade. */
  private static void assertEvents(
      Pipeline pipeline, String child, String grandchild, String byCode) {
    long nowMs = System.currentTimeMillis();
    Map.of("child", child, "grandchild", grandchild, "by_code", byCode)
        .forEach(
            (table, ops) -> {
              StoredOffset.awaitCurrent(pipeline, table, nowMs);
              assertThat(ops(pipeline, table)).as(table).isEqualTo(ops);
              pipeline.awaitMirrored(table);
            });
  }

  @Test
  void parentThatIsNotCapturedIsWatchedInTheLogAndOnlyItsKeysMatter() {
    try (Pipeline pipeline = new Route(Source.MARIADB, Target.POSTGRES).pipeline()) {
      Database source = pipeline.source();
      createFamily(source);
      pipeline
          .sourceConnector()
          .set("tables", source.schema() + ".child")
          .set("compare.interval.ms", 1);
      pipeline.start().awaitMirrored("child");

      source.execute(
          "UPDATE parent SET n = 1, code = NULL WHERE id = 1",
          "INSERT INTO parent VALUES (6, 'f', 0)");
      StoredOffset.awaitCurrent(pipeline, "child");
      assertThat(StoredOffset.of(pipeline, "child").orElseThrow().compared().at()).isZero();

      source.execute("DELETE FROM parent WHERE id = 1", "UPDATE parent SET id = 9 WHERE id = 2");
      pipeline.awaitMirrored("child");
      assertThat(ops(pipeline, "child")).isIn("rrrrdu", "rrrrud");
    }
  }

  @Test
  void periodicReadingSendsOnlyWhatDiffers() {
    try (Pipeline pipeline = new Route(Source.MYSQL, Target.POSTGRES, Method.TRIGGER).pipeline()) {
      Database source = pipeline.source();
      createFamily(source);
      pipeline
          .sourceConnector()
          .set("tables", source.schema() + ".child")
          .set("compare.interval.ms", 100);
      pipeline.start().awaitMirrored("child");

      source.execute("DELETE FROM parent WHERE id = 1");
      pipeline.awaitMirrored("child");
      StoredOffset.awaitCurrent(pipeline, "child");
      assertThat(ops(pipeline, "child")).isEqualTo("rrrrd");

      pipeline.sourceConnector().stop();
      source.execute("DELETE FROM parent WHERE id = 2");
      pipeline.sourceConnector().unset("compare.interval.ms").set("run.request", "now").start();
      StoredOffset.awaitCurrent(pipeline, "child");
      assertThat(ops(pipeline, "child")).isEqualTo("rrrrdd");
    }
  }

  @Test
  void cascadeFromBeforeItsParentWasCapturedIsFound() {
    try (Pipeline pipeline =
        new Route(Source.MARIADB, Target.POSTGRES, Method.TRIGGER).pipeline()) {
      Database source = pipeline.source();
      createFamily(source);
      pipeline.sourceConnector().set("tables", source.schema() + ".child");
      pipeline.start();
      StoredOffset.awaitCurrent(pipeline, "child");

      source.execute("DELETE FROM parent WHERE id = 1");
      pipeline.sourceConnector().set("tables", source.schema() + ".*").start();
      pipeline.awaitMirrored("child");
    }
  }

  @Test
  void workerWithoutTheIndexSnapshotsInstead(@TempDir Path elsewhere) {
    try (Pipeline pipeline = new Route(Source.MYSQL, Target.POSTGRES).pipeline()) {
      createFamily(pipeline.source());
      pipeline.start();
      assertEvents(pipeline, "rrrr", "rrrr", "rr");

      pipeline.sourceConnector().set("index.dir", elsewhere).start();
      pipeline.source().execute("DELETE FROM parent WHERE id = 1");
      assertEvents(pipeline, "rrrrrrr", "rrrrrrrr", "rr");
    }
  }

  private static String ops(Pipeline pipeline, String table) {
    return pipeline.records(table).stream().map(TopicRecord::op).collect(Collectors.joining());
  }
}
