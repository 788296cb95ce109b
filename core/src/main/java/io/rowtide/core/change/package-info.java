/** One change to one table, as sources, transforms and the sink all see it. */
@NullMarked
package io.rowtide.core.change;

import org.jspecify.annotations.NullMarked;
