/** Log capture from PostgreSQL. */
@NullMarked
package io.rowtide.source.postgres.log;

import org.jspecify.annotations.NullMarked;
