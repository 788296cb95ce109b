package io.rowtide.sink.apply;

/**
 * What earlier failures mean for a write.
 *
 * @param trusting whether to rely on new rows being absent from the mirror
 * @param deadLetter the offset of an event that is in the dead-letter queue, or -1. It moves the
 *     mark, and writes no row.
 * @param unreadable how many records went to that queue without becoming events
 * @param readOffset how far the partition is settled if the write commits
 */
record Attempt(boolean trusting, long deadLetter, int unreadable, long readOffset) {}
