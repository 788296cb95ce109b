package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.tests.fixture.Pipeline;

/** Rowtide at its defaults, but without tombstones, as Debezium is. */
record Rowtide(String converter) implements Product {
  @Override
  public String name() {
    return converter.equals(Pipeline.STOCK_CONVERTER) ? "rowtide-stock-converter" : "rowtide";
  }

  @Override
  public KafkaOptions configureWorker(KafkaOptions options) {
    return options;
  }

  @Override
  public void configure(Pipeline pipeline, Source source) {
    pipeline.converters(converter, converter);
    pipeline.sourceConnector().unset("heartbeat.interval.ms").set("tombstones.on.delete", false);
  }
}
