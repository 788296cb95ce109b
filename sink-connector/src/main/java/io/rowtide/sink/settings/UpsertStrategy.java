package io.rowtide.sink.settings;

/** How a row replaces its earlier version. */
public enum UpsertStrategy {
  AUTO,
  MERGE,
  DELETE_INSERT
}
