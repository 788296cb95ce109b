/**
 * Converts a cell to another type for {@code CastColumns}, by way of its text. A value that would
 * be rounded or cut is refused.
 */
@NullMarked
package io.rowtide.smt.cast;

import org.jspecify.annotations.NullMarked;
