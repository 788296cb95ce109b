/**
 * Column types and cell values, as every kind of target needs them: the types that a user chooses
 * for columns, a cell's text, and the checks that a number or a time fits a column exactly. Nothing
 * here uses JDBC.
 */
@NullMarked
package io.rowtide.sink.type;

import org.jspecify.annotations.NullMarked;
