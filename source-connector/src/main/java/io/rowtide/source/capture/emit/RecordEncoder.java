package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.SourceRecordFormat;

/** Turns one table's changes into the records of one {@link SourceRecordFormat}. */
interface RecordEncoder {
  /**
   * Takes changes that are linked. It may keep them until {@link #seal}.
   *
   * @return the heap of those that it has kept
   * @throws TableFaultException if they cannot be sent. None of them has then been taken.
   */
  long add(BatchEnvelope changes, long nowMs);

  /** Makes records of what it has kept. */
  default void seal(long nowMs) {}
}
