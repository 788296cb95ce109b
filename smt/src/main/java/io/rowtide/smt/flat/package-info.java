/**
 * Turns each event into a flat row for {@code ChangeColumns}. What the row leaves out of the event
 * goes into a header.
 */
@NullMarked
package io.rowtide.smt.flat;

import org.jspecify.annotations.NullMarked;
