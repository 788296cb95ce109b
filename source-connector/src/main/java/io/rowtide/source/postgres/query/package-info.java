/** Query capture from PostgreSQL. */
@NullMarked
package io.rowtide.source.postgres.query;

import org.jspecify.annotations.NullMarked;
