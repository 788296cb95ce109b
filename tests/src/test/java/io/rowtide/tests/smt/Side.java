package io.rowtide.tests.smt;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;

/** Where a pipeline's transforms run. */
enum Side {
  SOURCE,
  SINK;

  static final String SECRET = "correct horse battery staple";

  Connector of(Pipeline pipeline) {
    return this == SOURCE ? pipeline.sourceConnector() : pipeline.sinkConnector();
  }

  /** Appends a transform, or changes its settings, which are given as keys and values in turn. */
  void transform(Pipeline pipeline, String type, String... settings) {
    Connector connector = of(pipeline);
    String prefix = "transforms." + type + ".";
    if (!connector.config().containsKey(prefix + "type")) {
      String earlier = connector.config().get("transforms");
      connector.set("transforms", earlier == null ? type : earlier + "," + type);
      connector.set(prefix + "type", "io.rowtide.smt." + type);
    }
    for (int i = 0; i < settings.length; i += 2) {
      connector.set(prefix + settings[i], settings[i + 1]);
    }
  }

  void mask(Pipeline pipeline, String rules) {
    transform(pipeline, "Mask", "rules", rules, "secret", SECRET);
  }
}
