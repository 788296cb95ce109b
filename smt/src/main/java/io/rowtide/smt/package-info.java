/** The transforms that a connector's config can name. */
@NullMarked
package io.rowtide.smt;

import org.jspecify.annotations.NullMarked;
