package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.KafkaOptions;
import io.rowtide.tests.fixture.Pipeline;

/** A source connector and a sink to measure. */
interface Product {
  /** Also names its folder of logs and recordings. */
  String name();

  /** Adds to the worker options that all products share. */
  KafkaOptions configureWorker(KafkaOptions options);

  /** Sets up both connectors to mirror {@code orders}. */
  void configure(Pipeline pipeline, Source source);
}
