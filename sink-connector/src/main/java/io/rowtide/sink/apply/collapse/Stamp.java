package io.rowtide.sink.apply.collapse;

/**
 * When an event took effect.
 *
 * @param timeMs by the source's clock, and never before that of an earlier event
 * @param syncedAt by the worker's, as a cell
 */
public record Stamp(long seq, long timeMs, String syncedAt) {}
