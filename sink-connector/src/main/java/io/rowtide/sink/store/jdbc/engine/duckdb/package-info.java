/** A DuckDB file as a target. */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.duckdb;

import org.jspecify.annotations.NullMarked;
