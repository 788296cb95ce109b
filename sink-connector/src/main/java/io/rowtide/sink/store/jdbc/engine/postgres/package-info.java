/**
 * PostgreSQL as the sink's target. Rows are loaded by COPY, in its binary format where their types
 * allow.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.postgres;

import org.jspecify.annotations.NullMarked;
