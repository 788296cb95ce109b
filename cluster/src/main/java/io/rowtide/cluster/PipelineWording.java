package io.rowtide.cluster;

import io.rowtide.core.fault.FaultWording;

/** One reader's words for remedies, and for the controls that no remedy has. */
public interface PipelineWording extends FaultWording {
  /** A sentence on how to resume connectors that are paused, or restart those that have failed. */
  String resume();
}
