/** Connections to PostgreSQL, and the queries for rows. */
@NullMarked
package io.rowtide.source.engine.postgres.read;

import org.jspecify.annotations.NullMarked;
