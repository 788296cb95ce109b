/**
 * A DuckDB file as the sink's target. DuckDB runs inside the worker, and one process at a time can
 * have the file open. Rows are loaded by its appender.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.duckdb;

import org.jspecify.annotations.NullMarked;
