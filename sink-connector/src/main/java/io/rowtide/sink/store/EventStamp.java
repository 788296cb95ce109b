package io.rowtide.sink.store;

/**
 * When an event took effect.
 *
 * @param timeMs by the source's clock, and never before that of an earlier event
 * @param syncedAt by the worker's, as a cell
 */
public record EventStamp(long seq, long timeMs, String syncedAt) {}
