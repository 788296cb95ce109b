/** SQL Server and Azure SQL as a target. */
@NullMarked
package io.rowtide.sink.store.jdbc.engine.sqlserver;

import org.jspecify.annotations.NullMarked;
