/**
 * Gives each column the mask that its rule in {@code Mask} names. The command applies the same
 * masks to the rows that a mirror already holds.
 */
@NullMarked
package io.rowtide.smt.mask;

import org.jspecify.annotations.NullMarked;
