package io.rowtide.source.capture.snapshot;

import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.offset.LogOffset;
import java.util.function.Supplier;

/**
 * What a task's scans work with.
 *
 * @param offset the place in the log as of which a row is emitted
 */
record ScanContext(
    Emitter emitter, Supplier<LogOffset> offset, PendingAcks acks, ReadThrottle throttle) {}
