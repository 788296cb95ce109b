package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many pipelines under a backlog fit one small worker, at default settings. */
@Tag("long")
class SharedMemoryIT {
  private static final int PIPELINES = 20;
  private static final int ROWS = 60_000;
  private static final String FILL =
      "INSERT INTO t SELECT i, repeat(md5(i::text), 16) FROM generate_series(%d, %d) i";

  /** The collector of Kafka's own start script, and Kafka's defaults where tests shorten a wait. */
  @AutoClose
  private final ConnectWorker worker =
      Servers.privateWorker(
          options ->
              options
                  .heap("1g")
                  .jvm("-XX:-UseSerialGC", "-XX:+UseG1GC", "-Xlog:gc")
                  .set("producer.batch.size", 16384)
                  .set("offset.flush.interval.ms", 60_000)
                  .set("fetch.max.wait.ms", 500)
                  .set("consumer.fetch.max.wait.ms", 500)
                  .set("consumer.metadata.max.age.ms", 300_000)
                  .set("consumer.heartbeat.interval.ms", 3000)
                  .set("session.timeout.ms", 45_000)
                  .set("consumer.session.timeout.ms", 45_000));

  @AutoClose
  private final Engine postgres = Servers.privatePostgres(Map.of("max_connections", "400"));

  @Test
  void twentySourcesAndTwentySinksDrainTheirBacklogsInAGigabyte() throws IOException {
    List<Pipeline> pipelines =
        Stream.generate(() -> new Pipeline(worker, postgres, postgres)).limit(PIPELINES).toList();
    for (Pipeline pipeline : pipelines) {
      pipeline
          .source()
          .execute("CREATE TABLE t (id int PRIMARY KEY, v text)", FILL.formatted(0, 0));
      pipeline.converters(Pipeline.STOCK_CONVERTER, Pipeline.STOCK_CONVERTER);
      pipeline.sourceConnector().unset("heartbeat.interval.ms");
      pipeline.sinkConnector().unset("topics.regex").set("topics", pipeline.topic("t"));
      pipeline.patience(Duration.ofMinutes(15)).start();
    }
    for (Pipeline pipeline : pipelines) {
      pipeline.awaitMirrored("t");
      pipeline.sourceConnector().pause();
      pipeline.sinkConnector().pause();
    }
    // A paused source fills its buffer, so all are full at once.
    pipelines.forEach(pipeline -> pipeline.source().execute(FILL.formatted(1, ROWS)));

    pipelines.forEach(pipeline -> worker.client().resume(pipeline.sourceConnector().name()));
    pipelines.forEach(pipeline -> worker.client().resume(pipeline.sinkConnector().name()));

    for (Pipeline pipeline : pipelines) {
      pipeline.await(
          "the backlog", () -> pipeline.target().number("SELECT max(id) FROM t") == ROWS);
    }
    pipelines.forEach(pipeline -> pipeline.awaitMirrored("t"));
    assertThat(Files.readString(worker.log(), StandardCharsets.ISO_8859_1))
        .doesNotContain("OutOfMemoryError");
    pipelines.forEach(Pipeline::close);
  }
}
