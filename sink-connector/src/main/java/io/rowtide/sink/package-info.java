/**
 * The sink. Records pass through decode, admit, collapse, drift, stage and apply, in that order.
 */
@NullMarked
package io.rowtide.sink;

import org.jspecify.annotations.NullMarked;
