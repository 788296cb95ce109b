/**
 * Compares the columns that events have with those of their mirror, and plans the alterations that
 * make the mirror fit. A plan is data. Where a person must decide, the store words it as
 * statements.
 */
@NullMarked
package io.rowtide.sink.apply.drift;

import org.jspecify.annotations.NullMarked;
