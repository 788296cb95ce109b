package io.rowtide.source.capture.metrics;

/** What a database keeps only because a connector has yet to release it. */
public record Held(long logBytes, long shadowRows) {
  public static final Held NOTHING = new Held(0, 0);
}
