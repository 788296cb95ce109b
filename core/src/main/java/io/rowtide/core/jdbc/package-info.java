/**
 * Holds what the sources and the sink share about JDBC: the login, the {@code Database} that each
 * engine implements, and short calls for small results.
 */
@NullMarked
package io.rowtide.core.jdbc;

import org.jspecify.annotations.NullMarked;
