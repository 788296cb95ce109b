package io.rowtide.sink.apply;

import io.rowtide.sink.ledger.LedgerStatus;
import org.jspecify.annotations.Nullable;

/**
 * What the stream's buffer, and earlier failures, mean for a write.
 *
 * @param trusting whether to rely on new rows being absent from the mirror
 * @param firstIsDeadLetter whether the batch's first event is in the dead-letter queue. It then
 *     moves the mark, and writes no row.
 * @param unreadable how many records went to that queue without becoming events
 * @param readOffset how far the partition is settled if the write commits
 * @param trouble a status that replaces the one which the batch would lead to
 */
record WriteAttempt(
    boolean trusting,
    boolean firstIsDeadLetter,
    int unreadable,
    long readOffset,
    @Nullable LedgerStatus trouble) {}
