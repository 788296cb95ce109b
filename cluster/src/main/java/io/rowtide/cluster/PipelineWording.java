package io.rowtide.cluster;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultWording;

/** One reader's words for remedies, and for the controls that no remedy has. */
public interface PipelineWording extends FaultWording {
  /** A sentence on how to resume connectors that are paused, or restart those that have failed. */
  String resume();

  /** The words for the table of a topic, which name its source if there are several. */
  default PipelineWording about(String topic) {
    return this;
  }

  default String name(TableId table) {
    return table.toString();
  }
}
