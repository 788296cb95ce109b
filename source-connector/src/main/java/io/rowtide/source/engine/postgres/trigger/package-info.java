/**
 * Writes the SQL of PostgreSQL's shadow table and triggers, and compares it with what is installed.
 */
@NullMarked
package io.rowtide.source.engine.postgres.trigger;

import org.jspecify.annotations.NullMarked;
