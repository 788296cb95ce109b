/** Which tables a source captures, and how it notices changes that emit no rows. */
@NullMarked
package io.rowtide.source.catalog;

import org.jspecify.annotations.NullMarked;
