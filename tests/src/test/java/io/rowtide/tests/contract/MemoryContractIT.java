package io.rowtide.tests.contract;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Target;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Memory follows the byte budget, not the size of a table or a transaction. */
class MemoryContractIT {
  /** Of 100 kB each, so by default twice the heap; 10,000 make a gigabyte. */
  private static final int ROWS = Integer.getInteger("memory.rows", 2_500);

  /** This much data repays the optimizing compiler, and most of the heap is long-lived. */
  @AutoClose
  private static final ConnectWorker WORKER =
      Servers.privateWorker(
          options -> options.heap("128m").jvm("-XX:TieredStopAtLevel=4", "-XX:NewRatio=4"));

  static List<Route> routes() {
    return Matrix.of(
        Route.captures().stream().filter(route -> Source.local().contains(route.source())).toList(),
        route -> route.equals(new Route(Source.POSTGRES, Target.POSTGRES)));
  }

  @ParameterizedTest
  @MethodSource("routes")
  @Tag("long")
  void tableAndTransactionLargerThanTheHeapPassThrough(Route route) {
    try (Pipeline pipeline = route.pipeline(WORKER)) {
      Database source = pipeline.source();
      Database target = pipeline.target();
      Rows.create(source, ROWS);
      source.execute(
          "CREATE TABLE wide (id int PRIMARY KEY, n int, v %s)"
              .formatted(route.source().longText()),
          "INSERT INTO wide SELECT id, n, repeat(lpad(concat(id), 32, 'abc'), 3200) FROM t",
          "DROP TABLE t");
      pipeline
          .sourceConnector()
          .set("compare.interval.ms", 20_000)
          .set("buffer.bytes", 16 << 20)
          .set("producer.override.buffer.memory", 8 << 20)
          .set("producer.override.compression.type", "lz4");
      pipeline
          .sinkConnector()
          .set("buffer.bytes", 16 << 20)
          .set("consumer.override.max.poll.records", 50);
      pipeline.patience(Duration.ofMinutes(3)).start();
      pipeline.await("the snapshot", () -> target.number("SELECT count(*) FROM wide") == ROWS);

      source.execute("UPDATE wide SET n = 0, v = concat(v, 'x') WHERE id <= 2000");

      pipeline.await(
          "the update", () -> target.number("SELECT count(*) FROM wide WHERE n = 0") == 2000);
      pipeline.awaitMirrored("wide");
    }
  }
}
