package io.rowtide.tests.benchmark.contender;

import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.workload.Workload;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import java.util.List;
import java.util.Map;

/** Who is measured, and with which settings. */
public enum Contender {
  ROWTIDE("Rowtide"),
  ROWTIDE_STOCK("Rowtide, stock converter"),
  ROWTIDE_DEFAULTS("Rowtide, defaults"),
  DEBEZIUM("Debezium"),
  DEBEZIUM_FAST("Debezium, FastJsonConverter"),
  DEBEZIUM_DEFAULTS("Debezium, defaults"),
  LOGICAL("Logical replication");

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean isRowtide() {
    return this == ROWTIDE || this == ROWTIDE_STOCK || this == ROWTIDE_DEFAULTS;
  }

  /** Debezium's sink is tuned, and so measured, only for PostgreSQL. */
  public boolean runs(Source.Kind source, Target target) {
    return isRowtide()
        || (target == Target.POSTGRES && (this != LOGICAL || source == Source.Kind.POSTGRES));
  }

  public Map<String, String> workerSettings() {
    return isTuned() ? Worker.TUNED_CLIENTS : Map.of();
  }

  /** Sets up both connectors to mirror every table of the source. */
  public void configure(Pipeline pipeline, Source source, Workload workload) {
    if (isRowtide()) {
      pipeline.sourceConnector().unset("heartbeat.interval.ms");
    } else {
      Debezium.require(pipeline, source);
    }
    for (Connector connector : List.of(pipeline.sourceConnector(), pipeline.sinkConnector())) {
      connector.unset("key.converter").unset("value.converter");
    }
    if (this == ROWTIDE || this == DEBEZIUM_FAST) {
      pipeline.converters(Pipeline.FAST_CONVERTER, Pipeline.FAST_CONVERTER);
    }
    if (isTuned()) {
      int threads =
          workload == Workload.TABLES ? Math.min(4, Runtime.getRuntime().availableProcessors()) : 1;
      pipeline.sourceConnector().set("tombstones.on.delete", false);
      pipeline.sinkConnector().set("tasks.max", threads);
      if (!isRowtide()) {
        Debezium.tune(pipeline, workload, threads);
      }
    }
  }

  private boolean isTuned() {
    return this != ROWTIDE_DEFAULTS && this != DEBEZIUM_DEFAULTS;
  }
}
