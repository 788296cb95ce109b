package io.rowtide.source.snapshot;

import io.rowtide.source.emit.Emitter;
import io.rowtide.source.index.StreamIndexes;

/** What a task's scans work with. */
record ScanContext(ChunkSource source, Emitter emitter, Receipts receipts, StreamIndexes indexes) {}
