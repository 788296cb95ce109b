/** Expressions over a row's columns, in CEL, and the transforms that use them. */
@NullMarked
package io.rowtide.smt.expression;

import org.jspecify.annotations.NullMarked;
