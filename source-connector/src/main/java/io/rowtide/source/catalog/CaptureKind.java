package io.rowtide.source.catalog;

/** How a connector captures, which decides what it can take. */
public enum CaptureKind {
  LOG,
  TRIGGER,
  /** Takes views as well, and leaves it to each table's mode whether it needs a key. */
  QUERY
}
