package io.rowtide.source.capture.snapshot;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.settings.SourceSettings;
import java.util.function.Supplier;

/**
 * What a task's scans work with.
 *
 * @param offset the place in the log as of which a row is emitted
 */
record ScanContext(
    Emitter emitter,
    Supplier<LogOffset> offset,
    PendingAcks acks,
    ReadThrottle throttle,
    RowEstimates estimates,
    Waits waits) {

  static ScanContext besideLog(Settings settings, ChunkSource source, Emitter emitter) {
    return new ScanContext(
        emitter,
        source::offset,
        new PendingAcks(SourceSettings.isFenced(settings)),
        ReadThrottle.of(settings),
        new RowEstimates(source),
        source.waits());
  }

  /** With no log, all of a task's events have the offset that it started with. */
  static ScanContext withoutLog(SourceClient source, Emitter emitter, ReadThrottle throttle) {
    return new ScanContext(
        emitter,
        () -> emitter.checkpoint().offset(),
        new PendingAcks(true),
        throttle,
        new RowEstimates(source),
        source.waits());
  }
}
