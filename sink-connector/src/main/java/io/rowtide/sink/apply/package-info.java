/**
 * Applies one stream's events to its mirror, through any store. A {@link
 * io.rowtide.sink.apply.StreamApplier} takes events from the stream's buffer, admits them, makes
 * the mirror fit their shape, collapses them into writes, and commits those with the ledger entry.
 */
@NullMarked
package io.rowtide.sink.apply;

import org.jspecify.annotations.NullMarked;
