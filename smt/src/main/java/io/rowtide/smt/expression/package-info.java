/**
 * Compiles CEL expressions against a table's columns, and evaluates them on rows, for {@code
 * ComputeColumns} and {@code FilterRows}.
 */
@NullMarked
package io.rowtide.smt.expression;

import org.jspecify.annotations.NullMarked;
