/**
 * Maps PostgreSQL's types to column types, and decodes their text into cells. The log and COPY give
 * the same text, so one decoder serves both.
 */
@NullMarked
package io.rowtide.source.engine.postgres.types;

import org.jspecify.annotations.NullMarked;
