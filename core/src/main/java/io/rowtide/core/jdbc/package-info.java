/** Connections and retry. */
@NullMarked
package io.rowtide.core.jdbc;

import org.jspecify.annotations.NullMarked;
