/** Trigger capture from PostgreSQL. */
@NullMarked
package io.rowtide.source.engine.postgres.trigger;

import org.jspecify.annotations.NullMarked;
