/** Reading rows by query: what to select, and how a result is cut into pages. */
@NullMarked
package io.rowtide.source.read;

import org.jspecify.annotations.NullMarked;
