package io.rowtide.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.sink.JdbcSinkConnector;
import io.rowtide.source.LogSourceConnector;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Confluent's converters are not on Maven Central, so JSON carries the schemas that they give. */
class LossyConvertersIT {
  private static final String PROTOBUF = "io.confluent.connect.protobuf.ProtobufConverter";
  private static final String ROW =
      """
      {"schema": {"type": "struct", "fields": [{"field": "id", "type": "int32"%s}]}, "payload": {"id": 1}}""";
  private static final String TAGGED =
      ROW.formatted(", \"parameters\": {\"io.confluent.connect.protobuf.Tag\": \"1\"}");

  @Test
  void validationRefusesThemOnTheirKeys() {
    try (Pipeline pipeline = new Pipeline()) {
      pipeline.source().execute("CREATE TABLE t (id int PRIMARY KEY)");
      Connector source = pipeline.sourceConnector();
      Connector sink = pipeline.sinkConnector();
      for (Connector connector : List.of(source, sink)) {
        connector.set("value.converter.connect.meta.data", false);
        assertThat(connector.validate()).containsOnlyKeys("value.converter.connect.meta.data");
        connector.unset("value.converter.connect.meta.data");
        connector.set(Map.of("key.converter", "Protobuf", "value.converter", PROTOBUF));
      }

      // A worker that lacks the converter would refuse it for that alone.
      for (Config config :
          List.of(
              new LogSourceConnector().validate(source.config()),
              new JdbcSinkConnector().validate(sink.config()))) {
        assertThat(config.configValues())
            .filteredOn(
                value -> value.errorMessages().toString().contains("Protobuf converter reads NULL"))
            .extracting(ConfigValue::name)
            .containsExactlyInAnyOrder("key.converter", "value.converter");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"value, false", "key, false", "value, true"})
  void firstProtobufRecordStopsTheSinkAndIsNotSetAside(String part, boolean transformed) {
    try (Pipeline pipeline = new Pipeline()) {
      String queue = pipeline.prefix() + "-dead";
      Connector sink =
          pipeline
              .sinkConnector()
              .set("errors.tolerance", "all")
              .set("errors.deadletterqueue.topic.name", queue)
              .set("errors.deadletterqueue.topic.replication.factor", 1);
      if (transformed) {
        sink.set("transforms", "filter")
            .set("transforms.filter.type", "io.rowtide.smt.FilterRows")
            .set("transforms.filter.rules", "*: id > 0");
      }
      String plain = ROW.formatted("");
      pipeline
          .topics()
          .send(
              pipeline.topic("t"),
              part.equals("key") ? TAGGED : plain,
              part.equals("key") ? plain : TAGGED);

      sink.start();

      assertThat(sink.awaitFailure())
          .contains(
              "Protobuf converter reads NULL",
              transformed ? "Cannot transform" : "value.converter");
      assertThat(pipeline.topics().read(queue)).isEmpty();
      assertThat(pipeline.target().value("SELECT to_regclass('t')")).isNull();
    }
  }
}
