package io.rowtide.source.capture.metrics;

/** What a database keeps only because a connector has yet to release it. */
public record RetainedLog(long logBytes, long shadowRows) {
  public static final RetainedLog NOTHING = new RetainedLog(0, 0);
}
