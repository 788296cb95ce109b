package io.rowtide.sink.settings;

/** What a column added to the source does. */
public enum DriftPolicy {
  AUTO_ADD,
  BLOCK_AND_ALERT,
  RESCUE
}
