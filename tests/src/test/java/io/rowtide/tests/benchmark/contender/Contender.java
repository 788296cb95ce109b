package io.rowtide.tests.benchmark.contender;

import io.rowtide.tests.benchmark.report.Result.Course;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.stack.Worker;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Workload;
import io.rowtide.tests.fixture.Pipeline;
import java.util.Map;

/** Who is measured, and with which settings. */
public enum Contender {
  ROWTIDE("Rowtide"),
  ROWTIDE_EVENT("Rowtide, events, tuned"),
  ROWTIDE_EVENT_DEFAULTS("Rowtide, events, defaults"),
  DEBEZIUM("Debezium"),
  LOGICAL("Logical replication"),
  BULK_LOAD("Bulk load from a file");

  private final String title;

  Contender(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean isRowtide() {
    return this == ROWTIDE || this == ROWTIDE_EVENT || this == ROWTIDE_EVENT_DEFAULTS;
  }

  public boolean needsWorker() {
    return isRowtide() || this == DEBEZIUM;
  }

  /** Debezium's sink is tuned, and so measured, only for PostgreSQL. */
  public boolean runs(Course course) {
    boolean fromPostgres = course.source() == Source.Kind.POSTGRES;
    return switch (this) {
      case ROWTIDE, ROWTIDE_EVENT, ROWTIDE_EVENT_DEFAULTS -> true;
      case DEBEZIUM -> course.target() == Target.POSTGRES;
      case LOGICAL -> fromPostgres && course.target() == Target.POSTGRES;
      case BULK_LOAD -> fromPostgres && course.phase() == Phase.SNAPSHOT;
    };
  }

  public Map<String, String> workerSettings() {
    return isTuned() ? Worker.TUNED_CLIENTS : Map.of();
  }

  /** Sets up both connectors to mirror every table of the source. */
  public void configure(Pipeline pipeline, Source source, Workload workload) {
    if (this == DEBEZIUM) {
      Debezium.require(pipeline, source);
    } else if (this != ROWTIDE) {
      pipeline.sourceConnector().set(Worker.RECORD_FORMAT, "event");
    }
    if (this == ROWTIDE_EVENT) {
      pipeline.converters(Pipeline.FAST_CONVERTER, Pipeline.FAST_CONVERTER);
    }
    if (isTuned()) {
      int threads =
          workload == Workload.TABLES ? Math.min(4, Runtime.getRuntime().availableProcessors()) : 1;
      pipeline.sourceConnector().set("tombstones.on.delete", false);
      pipeline.sinkConnector().set("tasks.max", threads);
      if (this == DEBEZIUM) {
        Debezium.tune(pipeline, workload, threads);
      }
    }
  }

  /** Sets up Debezium's source, tuned, for a sink that the caller then sets up from nothing. */
  public static void configureDebeziumSource(Pipeline pipeline, Source source, Workload workload) {
    Debezium.requireSource(pipeline, source);
    pipeline.sourceConnector().set("tombstones.on.delete", false);
    Debezium.tune(pipeline, workload, 1);
  }

  private boolean isTuned() {
    return this == ROWTIDE_EVENT || this == DEBEZIUM;
  }
}
