/**
 * The types that a column of an event can have, the Connect schemas that carry them, and the text
 * of a cell of each type.
 */
@NullMarked
package io.rowtide.core.type;

import org.jspecify.annotations.NullMarked;
