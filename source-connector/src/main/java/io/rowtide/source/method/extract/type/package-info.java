/** Infers the types of columns that come as text, and reads their values with no loss. */
@NullMarked
package io.rowtide.source.method.extract.type;

import org.jspecify.annotations.NullMarked;
