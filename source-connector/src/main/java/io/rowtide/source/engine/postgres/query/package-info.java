/** Query capture from PostgreSQL. */
@NullMarked
package io.rowtide.source.engine.postgres.query;

import org.jspecify.annotations.NullMarked;
