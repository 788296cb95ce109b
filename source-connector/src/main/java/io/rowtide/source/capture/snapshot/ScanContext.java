package io.rowtide.source.capture.snapshot;

import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.index.StreamIndexes;

/** What a task's scans work with. */
record ScanContext(ChunkSource source, Emitter emitter, Receipts receipts, StreamIndexes indexes) {}
