/**
 * Reads tables in chunks, for every capture method. One reading of a table is a scan: a snapshot
 * sends every row as a new generation, a comparison sends what differs from the table's index, and
 * lighter scans serve polls, backfills and new columns. The method supplies the rows as a {@code
 * ScanSource}, and {@code ScanRunner} interleaves the scans with the log, if there is one.
 */
@NullMarked
package io.rowtide.source.capture.snapshot;

import org.jspecify.annotations.NullMarked;
