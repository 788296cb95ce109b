/**
 * Collapses a batch's changes into the fewest steps that a store must take, such as one delete and
 * one merge. Each write mode has its own rules. The steps are views of the changes, not copies.
 */
@NullMarked
package io.rowtide.sink.apply.collapse;

import org.jspecify.annotations.NullMarked;
