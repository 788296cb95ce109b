/**
 * Query capture at run time. For each table it decides when a poll, snapshot, comparison, full
 * refresh or backfill is due and which rows that must read, and hands the rows to a scan.
 */
@NullMarked
package io.rowtide.source.method.query.polling;

import org.jspecify.annotations.NullMarked;
