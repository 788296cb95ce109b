/** Trigger capture from PostgreSQL. */
@NullMarked
package io.rowtide.source.postgres.trigger;

import org.jspecify.annotations.NullMarked;
