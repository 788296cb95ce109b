package io.rowtide.cli.worker;

import org.apache.kafka.common.metrics.PluginMetrics;

/** What all of Connect's contexts have in common. */
abstract class PluginContext {
  public PluginMetrics pluginMetrics() {
    throw new UnsupportedOperationException("Rowtide's plugins register their metrics themselves.");
  }
}
