package io.rowtide.tests.contract;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Memory follows the byte budget, not the size of a table or a transaction. */
class MemoryContractIT {
  @ParameterizedTest
  @MethodSource(Route.ALL)
  void gigabyteTableAndTransactionPassThroughA128MegabyteWorker(Route route) {
    try (ConnectWorker worker = Servers.privateWorker(options -> options.heap("128m"));
        Pipeline pipeline = new Pipeline(worker, route.source().get(), route.target().get())) {
      Database source = pipeline.source();
      Rows.create(source, 10_000);
      source.execute("ALTER TABLE t ADD v text", "UPDATE t SET v = repeat(md5(concat(id)), 3200)");
      pipeline
          .sourceConnector()
          .set("buffer.bytes", 16 << 20)
          .set("producer.override.buffer.memory", 8 << 20)
          .set("producer.override.compression.type", "lz4");
      pipeline
          .sinkConnector()
          .set("buffer.bytes", 16 << 20)
          .set("consumer.override.max.poll.records", 50);
      pipeline.patience(Duration.ofMinutes(3)).start();
      pipeline.await(
          "the snapshot", () -> pipeline.target().number("SELECT count(*) FROM t") == 10_000);

      source.execute("UPDATE t SET n = 0, v = concat(v, 'x') WHERE id <= 3000");

      pipeline.await(
          "the update",
          () -> pipeline.target().number("SELECT count(*) FROM t WHERE n = 0") == 3000);
      pipeline.awaitMirrored("t");
    }
  }
}
