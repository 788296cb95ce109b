/** Carries out what a transform plans for a table, on records of any format. */
@NullMarked
package io.rowtide.smt.event;

import org.jspecify.annotations.NullMarked;
