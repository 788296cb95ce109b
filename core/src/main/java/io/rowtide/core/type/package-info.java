/** Column types, and the Connect schemas that carry them. */
@NullMarked
package io.rowtide.core.type;

import org.jspecify.annotations.NullMarked;
