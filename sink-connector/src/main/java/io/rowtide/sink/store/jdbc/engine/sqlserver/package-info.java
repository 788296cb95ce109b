/**
 * SQL Server and Azure SQL as the sink's targets. Rows are bulk-copied into a temporary table, and
 * cast from there to the mirror's types.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.sqlserver;

import org.jspecify.annotations.NullMarked;
