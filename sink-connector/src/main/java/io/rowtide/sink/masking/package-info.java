/**
 * Keeps a mirror's older rows from showing what a mask or an exclusion now hides. It records which
 * columns may still have clear values, and rewrites those for {@code rowtide rewrite}.
 */
@NullMarked
package io.rowtide.sink.masking;

import org.jspecify.annotations.NullMarked;
