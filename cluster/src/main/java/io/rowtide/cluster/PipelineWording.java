package io.rowtide.cluster;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultWording;

/** One reader's words for remedies, and for the controls that no remedy has. */
public interface PipelineWording extends FaultWording {
  /** A sentence on how to resume connectors that are paused, or restart those that have failed. */
  String resume();

  /** Sentences on how to give a rewrite a mask's secret, or have it do without. */
  default String rewriteWithSecret() {
    return "Put it in the environment variable ROWTIDE_<ALIAS>_SECRET, where <ALIAS> is the transform's name in capitals. Or add --erase, to set those values to NULL.";
  }

  /** An order to rewrite, and leave old rows as they are under another's transform. */
  default String rewriteKeepingVersions() {
    return "add --keep-versions";
  }

  /** The words for the table of a topic, which name its source if there are several. */
  default PipelineWording about(String topic) {
    return this;
  }

  default String name(TableId table) {
    return table.toString();
  }
}
