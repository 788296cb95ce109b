/** Exact conversions between column types. */
@NullMarked
package io.rowtide.smt.cast;

import org.jspecify.annotations.NullMarked;
