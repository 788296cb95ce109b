package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;

/**
 * A way to capture, set to look often. Most contracts' tables have no better cursor than id, so
 * under {@link #INCREMENTAL} their updates and deletes arrive by comparison. {@link
 * PollingContractIT} and {@link CursorContractIT} test polling alone.
 */
enum Method {
  LOG,
  TRIGGER,
  INCREMENTAL,
  COMPARE,
  FULL_REFRESH;

  Pipeline configure(Pipeline pipeline) {
    Connector capture = pipeline.sourceConnector();
    if (this == TRIGGER) {
      capture
          .set("connector.class", "io.rowtide.source.TriggerSourceConnector")
          .set("poll.interval.ms", 20);
    } else if (isQuery()) {
      capture.set("connector.class", "io.rowtide.source.QuerySourceConnector").set("mode", name());
      capture.set("compare.interval.ms", this == FULL_REFRESH ? 700 : 200);
    }
    if (this == INCREMENTAL) {
      capture.set("cursor.column", "id").set("poll.interval.ms", 50);
    }
    return pipeline;
  }

  boolean isQuery() {
    return this != LOG && this != TRIGGER;
  }

  /** The setting for the rows of one query of a snapshot. */
  String chunkRows() {
    return isQuery() ? "batch.rows" : "snapshot.chunk.rows";
  }
}
