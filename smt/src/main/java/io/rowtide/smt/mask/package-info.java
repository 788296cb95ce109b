/** The ways to mask a column, and which of them a column gets. */
@NullMarked
package io.rowtide.smt.mask;

import org.jspecify.annotations.NullMarked;
