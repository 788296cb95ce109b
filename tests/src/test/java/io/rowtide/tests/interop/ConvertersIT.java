package io.rowtide.tests.interop;

import static io.rowtide.tests.fixture.Pipeline.FAST_CONVERTER;
import static io.rowtide.tests.fixture.Pipeline.STOCK_CONVERTER;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertersIT {
  private static final String MARKER = "c0nverter-marker";

  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final Connector sink = pipeline.sinkConnector();

  @BeforeEach
  void fillTable() {
    pipeline
        .source()
        .execute(
            "CREATE TABLE t (id numeric(6,2) PRIMARY KEY, amount numeric(38,20), note text)",
            "INSERT INTO t VALUES (1.50, 123456789012345678.00000000000000000010, '%s'), (2, 0, NULL)"
                .formatted(MARKER));
  }

  @Test
  void aSinksWrongConverterStopsItByNameAndLosesNothing() {
    pipeline.converters(STOCK_CONVERTER, STOCK_CONVERTER);
    pipeline
        .sourceConnector()
        .set("value.converter.decimal.format", "NUMERIC")
        .set("key.converter.decimal.format", "NUMERIC")
        .start();
    String queue = pipeline.prefix() + "-dead";
    sink.set("errors.tolerance", "all")
        .set("errors.deadletterqueue.topic.name", queue)
        .set("errors.deadletterqueue.topic.replication.factor", 1);
    for (String setting :
        new String[] {"value.converter.schemas.enable", "key.converter.schemas.enable"}) {
      sink.set(setting, false).start();
      assertThat(sink.awaitFailure()).contains(setting + "=true").doesNotContain(MARKER);
      sink.unset(setting);
    }
    sink.set("key.converter", "org.apache.kafka.connect.storage.StringConverter").start();
    assertThat(sink.awaitFailure()).contains("Set key.converter");

    sink.set("key.converter", FAST_CONVERTER).start();
    pipeline.awaitMirrored("t");
    assertThat(pipeline.topics().read(queue)).isEmpty();
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eventsWrittenWithoutSchemasStopTheSinkByName(boolean sinkExpectsSchemas) {
    pipeline.sourceConnector().set("value.converter.schemas.enable", false);
    sink.set("value.converter.schemas.enable", sinkExpectsSchemas);

    assertThat(pipeline.start().awaitFailure()).contains("schemas.enable").doesNotContain(MARKER);
  }
}
