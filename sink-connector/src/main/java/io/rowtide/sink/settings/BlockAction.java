package io.rowtide.sink.settings;

/** What a blocked table does to its task. */
public enum BlockAction {
  FAIL,
  PAUSE
}
