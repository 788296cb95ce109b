/** A DuckDB file as a target. */
@NullMarked
package io.rowtide.sink.duckdb;

import org.jspecify.annotations.NullMarked;
