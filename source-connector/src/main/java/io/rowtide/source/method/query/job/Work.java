package io.rowtide.source.method.query.job;

import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.method.query.QuerySource;

/**
 * What jobs work with on one connection.
 *
 * @param epoch the place of all this task's events. It is the clock at the task's start, so a stale
 *     task's events are older than its successor's.
 */
public record Work(
    QuerySource source, OpenTransactions transactions, Emitter emitter, LogOffset epoch) {
  long now() {
    return source.clockMicros();
  }
}
