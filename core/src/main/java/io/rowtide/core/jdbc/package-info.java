/**
 * Holds what the sources and the sink share about JDBC: the login, the {@code Database} that each
 * engine implements, short calls for small results, and the retry of an outage.
 */
@NullMarked
package io.rowtide.core.jdbc;

import org.jspecify.annotations.NullMarked;
