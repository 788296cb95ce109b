package io.rowtide.sink.settings;

/** What the sink does when a source table's columns change. */
public enum DriftPolicy {
  AUTO_ADD,
  BLOCK_AND_ALERT,
  RESCUE,
  EVOLVE
}
