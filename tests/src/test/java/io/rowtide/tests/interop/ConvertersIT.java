package io.rowtide.tests.interop;

import static io.rowtide.tests.fixture.Pipeline.FAST_CONVERTER;
import static io.rowtide.tests.fixture.Pipeline.STOCK_CONVERTER;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ConvertersIT {
  private static final String MARKER = "c0nverter-marker";

  @Test
  void aSinksWrongConverterStopsItByNameAndLosesNothing() {
    try (Pipeline pipeline = new Pipeline()) {
      Connector sink = pipeline.sinkConnector();
      fill(pipeline);
      pipeline.converters(STOCK_CONVERTER, STOCK_CONVERTER);
      pipeline
          .sourceConnector()
          .set("value.converter.decimal.format", "NUMERIC")
          .set("key.converter.decimal.format", "NUMERIC")
          .start();
      String queue = askForDeadLetters(pipeline);
      sink.set("key.converter", "org.apache.kafka.connect.storage.StringConverter").start();
      assertThat(sink.awaitFailure()).contains("Set key.converter").doesNotContain(MARKER);
      sink.set("value.converter.schemas.enable", false);
      assertThat(sink.validate()).containsOnlyKeys("value.converter.schemas.enable");
      sink.unset("value.converter.schemas.enable");

      sink.set("key.converter", FAST_CONVERTER).start();
      pipeline.awaitMirrored("t");
      assertThat(pipeline.topics().read(queue)).isEmpty();
    }
  }

  /** Validation cannot see a worker's settings, nor a source's. */
  @Tag("long")
  @Test
  void schemasThatAWorkerTurnsOffStopTheSinkByName() {
    try (ConnectWorker worker =
            Servers.privateWorker(
                options ->
                    options
                        .set("key.converter.schemas.enable", false)
                        .set("value.converter.schemas.enable", false));
        Pipeline own = new Pipeline(worker)) {
      fill(own);
      own.sourceConnector().unset("key.converter").unset("value.converter").start();
      Connector reader = own.sinkConnector();
      reader.start();
      assertThat(reader.awaitFailure()).contains("schemas.enable").doesNotContain(MARKER);

      String queue = askForDeadLetters(own);
      reader.unset("key.converter").unset("value.converter").start();
      assertThat(reader.awaitFailure())
          .contains("value.converter.schemas.enable=true")
          .doesNotContain(MARKER);
      assertThat(own.topics().read(queue)).isEmpty();
    }
  }

  private static String askForDeadLetters(Pipeline pipeline) {
    String queue = pipeline.prefix() + "-dead";
    pipeline
        .sinkConnector()
        .set("errors.tolerance", "all")
        .set("errors.deadletterqueue.topic.name", queue)
        .set("errors.deadletterqueue.topic.replication.factor", 1);
    return queue;
  }

  private static void fill(Pipeline pipeline) {
    pipeline
        .source()
        .execute(
            "CREATE TABLE t (id numeric(6,2) PRIMARY KEY, amount numeric(38,20), note text)",
            "INSERT INTO t VALUES (1.50, 123456789012345678.00000000000000000010, '%s'), (2, 0, NULL)"
                .formatted(MARKER));
  }
}
