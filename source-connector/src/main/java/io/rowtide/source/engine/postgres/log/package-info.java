/** Log capture from PostgreSQL. */
@NullMarked
package io.rowtide.source.engine.postgres.log;

import org.jspecify.annotations.NullMarked;
