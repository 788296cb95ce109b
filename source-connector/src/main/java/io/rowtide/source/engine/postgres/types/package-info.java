/** PostgreSQL's types. Log and snapshot both give text, so one codec serves both. */
@NullMarked
package io.rowtide.source.engine.postgres.types;

import org.jspecify.annotations.NullMarked;
