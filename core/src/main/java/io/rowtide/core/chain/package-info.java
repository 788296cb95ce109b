/**
 * The numbering of a table's events. Each event carries its own {@link Position} and that of the
 * event before it, so the sink can drop a duplicate and notice a lost record.
 */
@NullMarked
package io.rowtide.core.chain;

import org.jspecify.annotations.NullMarked;
